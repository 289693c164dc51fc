// A DSH plugin that takes the place of the one-shot headless runner and adds what that lacks: several turns, slash
// commands, resume, fork and answers to approvals. It is compiled into the profile, where host packages resolve.
import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { Session, type SessionEvent, SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-user-approval'

/** What the user types, or a move to a fork of this conversation or to a new one. */
export type Turn = string | { start: 'fork' | 'new' }

export interface DriverConfig {
  turns: Turn[]
  /** The web profile's agent preset. */
  preset?: string
  approval?: 'allowed-once' | 'rejected'
  /** The id of a conversation to resume. */
  resume?: string
  /** The id of a stored conversation to fork, in 0.2. An older log is migrated for that in memory only. */
  forkOf?: string
  reportPath: string
}

export interface DriverReport {
  /** The last conversation's id and log. */
  sessionId: string
  events: SessionEvent[]
  commands: { line: string; kind: string; text?: string }[]
  approvals: { toolName: string; callId?: string; reason?: string }[]
  error?: string
}

export const name = 'winnow-test-driver'
export const inject = ['agentDefaultModel', 'agents', 'sessions', 'commands']

function eventsOf(session: Session & { snapshotEvents?(): SessionEvent[] }): readonly SessionEvent[] {
  return session.snapshotEvents?.() ?? session.events
}

interface Start {
  resume?: string
  parent?: { id: SessionId; events: readonly SessionEvent[] }
}

async function firstStart(ctx: Context, { resume, forkOf }: DriverConfig): Promise<Start> {
  if (!forkOf) return { resume }
  const { events } = await ctx.get('sessionQuery').observeSession(forkOf)
  return { parent: { id: SessionId(forkOf), events } }
}

/** 0.2 keeps 65,536 tokens of any window free, so never compacts a small one. No patch reaches a preset's engine. */
function dropHeadroom(ctx: Context, agent: Agent): void {
  const service = ctx.get('agentPresets')?.serviceFor(agent, 'compaction') ?? ctx.get('compaction')
  const engine = service?.[Symbol.for('cordis.original')] ?? service
  if (engine?.config?.headroomTokens) engine.config = { ...engine.config, headroomTokens: 0 }
}

async function open(ctx: Context, config: DriverConfig, from: Start): Promise<Agent> {
  const { provider, model } = ctx.get('agentDefaultModel').currentSelection()
  const options = {
    agentOptions: { provider, model },
    setup: async (agentCtx: Context) => void (await ctx.get('agentPresets')?.mount(agentCtx, config.preset)),
  }
  const { parent } = from
  const seed = parent?.events
  const meta = { cwd: process.cwd(), ...(parent && { parentSession: parent.id }) }
  const origin =
    parent && 'snapshotEvents' in Session.prototype
      ? { meta: { ...meta, isSeeded: true }, inheritedEventCount: seed?.length }
      : { meta: { ...meta, ...(seed && { seedLength: seed.length }) } }
  const { agent } = from.resume
    ? await ctx.agents.resume({ ...options, resumeSessionId: SessionId(from.resume) })
    : await ctx.agents.create({ ...options, sessionId: SessionId(`session-${randomUUID()}`), ...origin, seed })
  dropHeadroom(ctx, agent)
  return agent
}

async function type(ctx: Context, agent: Agent, line: string, report: DriverReport): Promise<void> {
  const command = await ctx.commands.execute(agent, line, [], new AbortController().signal)
  if (command) report.commands.push({ line, ...command.result })
  else agent.followup(createUserMessage({ content: [{ type: 'text', text: line }], source: { kind: 'user' } }))
}

async function drive(ctx: Context, config: DriverConfig, report: DriverReport): Promise<void> {
  await ctx.get('loader').await()
  let agent = await open(ctx, config, await firstStart(ctx, config))
  await agent.whenIdle()
  for (const turn of config.turns) {
    if (typeof turn === 'string') await type(ctx, agent, turn, report)
    else if (turn.start === 'new') agent = await open(ctx, config, {})
    else agent = await open(ctx, config, { parent: { id: agent.session.id, events: eventsOf(agent.session) } })
    await agent.whenIdle()
    await ctx.sessions.flush(agent.session)
  }
  report.sessionId = agent.session.id
  report.events = eventsOf(agent.session).filter((event) => event.type !== 'assistant/chunk')
  const reason = report.events.findLast((event) => event.type === 'turn/end')?.data.reason
  if (reason?.kind === 'error') throw new Error(`the last turn failed: ${JSON.stringify(reason)}`)
}

export function apply(ctx: Context, config: DriverConfig): void {
  const exit = ctx.get('appExit')
  const report: DriverReport = { sessionId: '', events: [], commands: [], approvals: [] }
  const { approval } = config
  if (approval) {
    const answer = async ({ toolName, callId, reason }: DriverReport['approvals'][number]) => {
      report.approvals.push({ toolName, callId, reason })
      return approval
    }
    ctx.on('approval/request', answer, { prepend: true })
  }
  drive(ctx, config, report)
    .catch((error: Error) => {
      report.error = `${error.name}: ${error.message}`
    })
    .then(() => {
      writeFileSync(config.reportPath, JSON.stringify(report))
      exit(report.error ? 1 : 0)
    })
}
