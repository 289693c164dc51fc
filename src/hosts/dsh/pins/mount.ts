import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-commands'
import type { Session, SessionId, UserMessage } from '@deepseek-ai/dsh-session'
import { RULE_COMMAND, runRuleCommand } from '../../../commands/rule.js'
import { inheritRules, type PinStore, type Rule } from '../../../memory/index.js'
import { rulePinTool } from '../../../tools/rule-pin.js'
import { stateWriteTool } from '../../../tools/state-write.js'
import type { ToolCall } from '../../../tools/tool.js'
import type { DshHost } from '../host.js'
import { toDefinition } from '../own-tools.js'
import { lastPublished, publication, save, saved } from './log.js'

export const needs = ['tools', 'agents']

/** A subagent whose parent is gone keeps the rules that it was last shown. */
function rulesOf(ctx: Context, session: Session): readonly Rule[] {
  const { origin, parentSession } = session.header
  const parent = origin === 'subagent' && parentSession ? ctx.agents.get(parentSession) : undefined
  const own = saved(session, 'rules')
  return parent ? inheritRules(rulesOf(ctx, parent.session), own) : own
}

function storeOf(ctx: Context, agent: Agent): PinStore {
  return {
    rules: () => rulesOf(ctx, agent.session),
    state: () => saved(agent.session, 'state'),
    saveRules: (rules) => save(agent, 'rules', rules),
    saveState: (state) => save(agent, 'state', state),
  }
}

/** What the next request lacks. The caller puts it into the history. */
function takeDue({ ctx, runtime }: DshHost, session: Session): UserMessage[] {
  if (!runtime.enabled('pins')) return []
  try {
    const [rules, state] = [rulesOf(ctx, session), saved(session, 'state')]
    const due = runtime
      .conversation(session.id)
      .duePins(
        { value: rules, last: lastPublished(session, 'rules') },
        { value: state, last: lastPublished(session, 'state') },
      )
    return [
      ...(due.rules ? [publication(session, 'rules', rules, due.rules)] : []),
      ...(due.state ? [publication(session, 'state', state, due.state)] : []),
    ]
  } catch (error) {
    runtime.warn('pinned rules and task state are not reaching the model', error)
    return []
  }
}

/** Both listeners are prepended and act after `next()`, so that they see what compaction has left. */
function keepPublished(host: DshHost): void {
  host.ctx.on(
    'agent/pre-step',
    async ({ agent: { session }, step }, next) => {
      const decision = await next()
      // A turn with nothing to say makes no request, and a pin must not give it one.
      if (decision.kind !== 'enter' || (step === 1 && decision.messages.length === 0)) return decision
      const due = takeDue(host, session)
      // Compaction spares the first message where it stands and keeps the last, so pins take neither place.
      const messages = session.requestHeader() ? [...due, ...decision.messages] : [...decision.messages, ...due]
      return due.length === 0 ? decision : { ...decision, messages }
    },
    { prepend: true },
  )

  // A retry after an overflow skips the pre-step.
  host.ctx.on(
    'agent/request-error',
    async ({ agent: { session } }, next) => {
      const action = await next()
      if (action?.kind !== 'retry') return action
      for (const message of takeDue(host, session)) session.append('user/message', message, { surfaceOp: 'append' })
      return action
    },
    { prepend: true },
  )
}

export function mount(host: DshHost): void {
  const { ctx, runtime, ownTools } = host
  keepPublished(host)

  const storeOfCall = ({ conversation }: ToolCall): PinStore => {
    const agent = ctx.agents.get(conversation as SessionId)
    if (!agent) throw new Error('This tool only works inside a conversation.')
    return storeOf(ctx, agent)
  }
  for (const tool of [rulePinTool(runtime, storeOfCall), stateWriteTool(runtime, storeOfCall)]) {
    ownTools.add(ctx, toDefinition(tool), () => runtime.enabled('pins'))
  }

  ctx.inject(['commands'], ({ commands }) => {
    const { name, description, hint } = RULE_COMMAND
    commands.register({
      name,
      description,
      input: { hint },
      handler: ({ agent, rawInput }) => runRuleCommand(runtime, storeOf(ctx, agent), rawInput),
    })
  })
}
