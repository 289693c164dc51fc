// Every difference between DSH versions, each detected by feature. The tests run the versions below; the shapes
// after 0.2.1 come from reading source, and docs/hosts.md says which were run.
import type { IncomingMessage } from 'node:http'
import { createRequire } from 'node:module'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CallId, ContentBlock, Message, ToolSchema } from '@deepseek-ai/dsh-llm'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import type { SpillRef } from '@deepseek-ai/dsh-spill'
import type { ToolExecution, ToolExecutionInput, ToolExecutionResult } from '@deepseek-ai/dsh-tools'

export const TESTED_VERSIONS = ['0.1.0-rc.8', '0.2.1-rc.2']

type LaterSession = {
  inheritedEventCount?: number
  snapshotEvents?(): readonly SessionEvent[]
  eventAt?(seq: number): SessionEvent | undefined
}

/** The whole log. 0.1.5 replaced `events` with `snapshotEvents()` and `eventAt()`. */
export function sessionEvents(session: Session): readonly SessionEvent[] {
  return (session as LaterSession).snapshotEvents?.() ?? session.events
}

export function eventAt(session: Session, seq: number): SessionEvent | undefined {
  const later = session as LaterSession
  return later.eventAt ? later.eventAt(seq) : session.events[seq]
}

/** The text blocks of `content`, joined. */
export function textOf(content: readonly ContentBlock[]): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('')
}

/** What the conversation's last request declared. From 0.1.7 the system prompt is a message in the history. */
export function lastRequest(session: Session): { tools: ToolSchema[]; system: string } | undefined {
  const header = session.requestHeader()
  if (!header) return undefined
  const fromHistory = (): string =>
    textOf(session.deriveMessages().findLast((message) => message.role === 'system')?.content ?? [])
  return { tools: header.tools ?? [], system: header.system ?? fromHistory() }
}

/** Whether the user typed this. From 0.1.7 the history starts with other roles, so position and role do not tell. */
export function isFromUser(message: Message): boolean {
  return message.source.kind === 'user'
}

export interface ToolResultInHistory {
  callId: string
  content: readonly ContentBlock[]
}

/** The tool results that a message holds: blocks in a user message, or from 0.1.7 a message with the role `tool`. */
export function toolResultsOf(message: Message): ToolResultInHistory[] {
  if ((message.role as string) === 'tool' && 'toolCallId' in message) {
    return [{ callId: String(message.toolCallId), content: message.content }]
  }
  return message.content.flatMap((block) =>
    block.type === 'tool-result' ? [{ callId: block.toolCallId, content: block.content }] : [],
  )
}

/** Code Mode is called `ptc` from 0.1.7, but its tool keeps its name. */
export function usesCodeMode(toolNames: readonly string[]): boolean {
  return toolNames.includes('run_code')
}

/** The branding function was renamed in 0.1.7. At run time an id is a plain string in every version. */
export function toCallId(id: string): CallId {
  return id as CallId
}

/** The host's root context. After 0.2.2-rc.2 it is kept under a symbol, and reading `ctx.root` throws. */
export function rootOf(ctx: Context): Context {
  return Reflect.get(ctx, Symbol.for('cordis.root')) ?? ctx.root
}

/** The language of Code Mode's programs. The service was renamed in 0.1.7. */
export function programLanguage(ctx: Context): string | undefined {
  return (ctx.get('ptcRuntime') ?? ctx.get('codeRuntime'))?.language
}

/**
 * Whether the host settles each step's tools before it assembles the prompt, as it does after 0.2.1-rc.2. A plugin can
 * then no longer keep a tool out of the request and leave it callable.
 */
export function admitsToolsFirst(ctx: Context): boolean {
  return typeof Object(ctx.get('tools')).resolve === 'function'
}

type Outcome = ToolExecutionResult

interface BatchRunner {
  execute(batch: object): Promise<{
    results: { result: Outcome }[]
    additionalContexts: Outcome['additionalContexts']
    concluded: boolean
  }>
}

/** Runs one call through the host's pipeline. After 0.2.1-rc.2 that takes a batch of calls as the model wrote them. */
export async function executeCall({ tools }: Context, input: ToolExecutionInput): Promise<Outcome> {
  if (!('setExecutor' in tools || 'setRoot' in tools)) return tools.execute(input)
  const { callId: id, name, agent, signal } = input
  const calls = [{ type: 'tool-call', id, name, arguments: JSON.stringify(input.arguments) }]
  const { results, additionalContexts, concluded } = await (tools as unknown as BatchRunner).execute({
    calls,
    agent,
    signal,
  })
  return { ...results[0]!.result, additionalContexts, ...(concluded && { concludesTurn: true }) } as Outcome
}

/** Where relative paths start. From 0.2.1 that can move during a conversation. */
export async function workingDirectory(ctx: Context, agent: Agent | undefined, signal: AbortSignal): Promise<string> {
  const service = ctx.get('workingDirectory')
  if (agent && service?.ensure) return service.ensure(agent, signal)
  return agent?.session.header.cwd ?? service?.defaultDirectory ?? process.cwd()
}

/** Saves a full result where the host's own tools save theirs. From 0.1.7 the source needs a `kind`. */
export async function saveSpill(
  ctx: Context,
  exec: ToolExecution,
  suggestedName: string,
  content: string,
): Promise<SpillRef | undefined> {
  if (!exec.agent) return undefined
  const source = { kind: 'tool', toolName: exec.name, callId: exec.callId, label: 'result' }
  return ctx
    .get('spillStore')
    ?.saveText({ owner: { sessionId: exec.agent.session.id }, source, suggestedName, content })
}

/** The HTTP status with which the host would refuse this request. Its web interface has a login by 0.2. */
export function hostRejection(ctx: Context, request: IncomingMessage): number | undefined {
  return ctx.get('connection')?.requestRejection?.(request)
}

const LOCAL_SERVICES = { fs: ['LocalFileSystem', 'SandboxedFileSystem'], subprocess: ['LocalSubprocessRuntime'] }

/**
 * Whether this agent's files and programs are on this machine. The host has no flag for that, and remote providers
 * often extend the local ones, so only the host's own classes count.
 */
export function isLocal(ctx: Context, agent: Agent | undefined): boolean {
  return [ctx, agent?.ctx ?? ctx].every((scope) =>
    Object.entries(LOCAL_SERVICES).every(([service, classes]) =>
      classes.includes(scope.get(service)?.constructor.name),
    ),
  )
}

/** How many events a fork took over from its parent. */
export function inheritedEvents(session: Session): number {
  return (session as LaterSession).inheritedEventCount ?? session.header.seedLength ?? 0
}

/** What a compaction policy keeps free in the window. In 0.1 that is nothing: it goes by a share of the window alone. */
export function reservedTokens(session: Session, policy: object): { reply: number; headroom: number } {
  const { headroomTokens: headroom } = policy as { headroomTokens?: number }
  if (headroom === undefined) return { reply: 0, headroom: 0 }
  return { reply: session.requestHeader()?.config.maxTokens ?? 0, headroom }
}

/** The cap in a spill policy's config. From 0.1.7 it counts tokens: 12,500 where it was 50,000 bytes. */
export function spillCapBytes(config: unknown): number | undefined {
  const { maxInlineBytes, maxInlineTokens } = Object(config)
  return Number(maxInlineBytes) || Number(maxInlineTokens) * 4 || undefined
}

type Patch = { id?: string; name?: string; config?: unknown; insert?: Patch[] }
type LoaderEntry = { options: Patch; parent?: { tree?: { config?: { patches?: Patch[] } } } }

/** The patches of all settings layers. 0.2 hands its loader only their sum, so there they are read again. */
function layerPatches(ctx: Context, entry: LoaderEntry | undefined): Patch[] | undefined {
  const profile = ctx.get('profileContext')
  if (!profile) return entry?.parent?.tree?.config?.patches
  try {
    return createRequire(import.meta.url)('@deepseek-ai/dsh-app-boot').readProfilePatches('winnow', profile)
  } catch {
    return undefined // The row's own config then decides alone, as it does for any other plugin.
  }
}

/** Each `config` that a settings layer gave the row of `ctx`, earliest first. None if the loader keeps no layers. */
export function layeredConfigs(ctx: Context): unknown[] {
  const { entry } = ctx.fiber as { entry?: LoaderEntry }
  const patches = layerPatches(ctx, entry)
  if (!entry || !Array.isArray(patches)) return []
  const { id, name } = entry.options
  return patches
    .flatMap((patch) => patch.insert ?? patch)
    .filter((row) => row.id === id && (row.name ?? name) === name)
    .map((row) => row.config)
}
