import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Catalog } from '../../../tools/tool-search/catalog.js'
import type { DshHost } from '../host.js'
import type { Layout } from './layout.js'
import { toCatalogTool } from './rules.js'
import { describeForCode } from './sdk.js'

/** What was learned while the agent's latest prompt was put together. All of it is worked out again at each step. */
export interface Conversation extends Layout {
  /** By tool, the guidance that was taken out of the system prompt. */
  guidance: ReadonlyMap<string, string>
  /** The system prompt without guidance, listing and SDK. */
  prompt: string
  /** Tools that the model is not to be told of: another plugin hides them, or they have no use in this mode. */
  withheld: ReadonlySet<string>
  /** The tools that the agent had when this process first saw it. */
  atStart: ReadonlySet<string>
}

/** An agent that is absent here is left as the host made it. */
type Conversations = WeakMap<Agent, Conversation>

export interface Deferring extends DshHost {
  conversations: Conversations
}

export function isDeferred(conversation: Conversation | undefined, name: string): boolean {
  return conversation !== undefined && !conversation.declared.has(name) && !conversation.withheld.has(name)
}

/** A fork inherits the declarations, but a restriction may have taken the tools behind them away. */
export function canSearch({ ownTools }: DshHost, agent: Agent, { declared, mode }: Layout): boolean {
  const needed = mode === 'code' ? ['tool_search'] : ['tool_search', 'tool_call']
  return needed.every((name) => declared.has(name) && ownTools.has(agent, name))
}

/** How tools are put to this agent. `forProgram` describes them as a Code Mode program sees them. */
export function presentationFor(
  host: Deferring,
  agent: Agent | undefined,
  forProgram: boolean,
): Omit<Catalog, 'deferred'> {
  const conversation = agent && host.conversations.get(agent)
  const guidance: Catalog['guidance'] = ({ name }) => conversation?.guidance.get(name)
  if (forProgram || conversation?.mode === 'code') {
    const howToCall = 'Call them in a run_code program, like the tools in the SDK.'
    return { guidance, howToCall, describe: (tool) => describeForCode(host.ctx, agent, tool) }
  }
  return conversation && !canSearch(host, agent, conversation)
    ? { guidance, howToCall: 'Call them by name.' }
    : { guidance }
}

/** What the agent may call at this moment. */
export function catalogOf(host: Deferring, agent: Agent | undefined, forProgram = false): Catalog {
  const conversation = agent && host.conversations.get(agent)
  const tools = host.ctx.tools.schemas(agent).map(toCatalogTool)
  return {
    deferred: tools.filter(({ name }) => isDeferred(conversation, name)),
    declared: tools.filter(({ name }) => conversation?.declared.has(name) ?? true),
    ...presentationFor(host, agent, forProgram),
  }
}
