// Winnow's tools are registered once, for the whole host, but which of them a conversation has is settled at its first
// request and never changes. The others are restricted away, which also keeps them out of Code Mode's SDK section.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-system-prompt'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import type { Runtime } from '../../conversation/runtime.js'
import type { Tool } from '../../tools/tool.js'
import { admitsToolsFirst, lastRequest, usesCodeMode } from './compat.js'

/** Whether a conversation that starts now should have the tool. */
type Wanted = (agent: Agent) => boolean

export interface OwnTools {
  /** Registers a tool for as long as `ctx` lives. */
  add(ctx: Context, definition: ToolDefinition, wanted: Wanted): void
  /** Whether this agent can call one of Winnow's tools. */
  has(agent: Agent | undefined, name: string): boolean
  /** Whether a tool is one of Winnow's that this agent can see, but does not get at its first request. */
  denies(agent: Agent, name: string): boolean
  /** Takes tools away from an agent for as long as it and Winnow live. */
  withhold(agent: Agent, names: string[]): void
}

/** A host-neutral tool in DSH's terms. Its value is its text. */
export function toDefinition(tool: Tool): ToolDefinition {
  return {
    name: tool.name,
    description: tool.description,
    parameters: { ...tool.inputSchema },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text: String(text) }] },
    async execute(args, exec) {
      const call = { signal: exec.signal, conversation: exec.agent?.session.id }
      return (await tool.run(Object(args), call)).text
    },
  }
}

/** The minimal preset has none of the host's file tools, and is meant to stay as small as it is. */
function isMinimal(agent: Agent): boolean {
  return !['read', 'grep', 'glob'].some((name) => agent.ctx.tools.get(name, agent))
}

/** A resumed or forked conversation keeps what its last request had, whatever the settings say now. */
function belongs(agent: Agent, name: string, wanted: Wanted): boolean {
  const request = lastRequest(agent.session)
  if (!request) return !isMinimal(agent) && wanted(agent)
  const inSdk = (tool: string): boolean => new RegExp(`^\\s*(async def )?${tool}\\s*[:(]`, 'm').test(request.system)
  const names = request.tools.map((tool) => tool.name)
  const declared = (tool: string): boolean => names.includes(tool) || (usesCodeMode(names) && inSdk(tool))
  // Where tools are deferred, a further one changes nothing that is declared.
  return declared(name) || (declared('tool_search') && wanted(agent))
}

export function createOwnTools(root: Context, runtime: Runtime): OwnTools {
  const tools = new Map<string, { definition: ToolDefinition; wanted: Wanted }>()
  const settled = new WeakSet<Agent>()
  const restrictions = new Set<() => void>()
  root.effect(() => () => {
    for (const lift of restrictions) lift()
  })

  function has(agent: Agent | undefined, name: string): boolean {
    return tools.has(name) && root.get('tools')?.get(name, agent) === tools.get(name)?.definition
  }

  function denies(agent: Agent, name: string): boolean {
    return has(agent, name) && !belongs(agent, name, tools.get(name)!.wanted)
  }

  function withhold(agent: Agent, names: string[]): void {
    if (names.length === 0) return
    const lift = agent.ctx.tools.restrict({ deny: names })
    restrictions.add(lift)
    agent.ctx.effect(() => () => void restrictions.delete(lift))
  }

  /** Acts once for each agent. Returns whether anything was taken away. */
  function settle(agent: Agent | undefined): boolean {
    if (!agent || settled.has(agent)) return false
    settled.add(agent)
    try {
      const unwanted = [...tools.keys()].filter((name) => denies(agent, name))
      withhold(agent, unwanted)
      return unwanted.length > 0
    } catch (error) {
      runtime.warn('tools of features that are off cannot be hidden', error)
      return false
    }
  }

  // The assembly at hand was built before the restriction, so it is built again.
  root.on(
    'system-prompt/assemble',
    (_assembly, context, next) => (settle(context.agent) ? root.get('systemPrompt')!.assemble(context) : next()),
    { prepend: true },
  )
  // On a host that has chosen the step's tools by then, the start of the turn is the last moment.
  root.on('session/event', (session, { type }) => {
    if (type === 'turn/start' && admitsToolsFirst(root)) settle(root.get('agents')?.get(session.id))
  })

  return {
    has,
    denies,
    withhold,
    add(ctx, definition, wanted) {
      ctx.tools.register(definition)
      tools.set(definition.name, { definition, wanted })
      ctx.effect(() => () => void tools.delete(definition.name))
    },
  }
}
