import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { toolSearchTool } from '../../../tools/tool-search.js'
import { admitsToolsFirst } from '../compat.js'
import type { DshHost } from '../host.js'
import { toDefinition } from '../own-tools.js'
import { checkDeferredCalls } from './arguments.js'
import { catalogOf, type Deferring } from './conversations.js'
import { toolCallDefinition } from './dispatch.js'
import { isWorthDeferring } from './layout.js'
import { appendNotices } from './notices.js'
import { shapeRequests } from './prefix.js'

export const needs = ['tools', 'systemPrompt']

function toolSearchDefinition(host: Deferring): ToolDefinition {
  const definitionFor = (agent?: Agent, forProgram?: boolean): ToolDefinition =>
    toDefinition(toolSearchTool(host.runtime, () => catalogOf(host, agent, forProgram)))
  return {
    ...definitionFor(),
    execute: (args, exec) => definitionFor(exec.agent, exec.parent !== undefined).execute(args, exec),
    isConcurrencySafe: () => true,
    // This runs after the host's cap on results, and undoes it: half a schema is of no use.
    finalizeContent: (_exec, result) => (result.isError ? undefined : [{ type: 'text', text: String(result.value) }]),
  }
}

/**
 * Other plugins have a `tool_search` too, and one whose registration fails stops the whole host. So Winnow waits until
 * they have loaded, or until the first agent needs its tools.
 */
function afterOtherPlugins(ctx: Context, register: () => void): void {
  let pending = true
  const once = (): void => {
    if (pending) register()
    pending = false
  }
  ctx.effect(() => () => {
    pending = false
  })
  ctx.on('agent/created', once, { prepend: true })
  Promise.resolve(ctx.get('loader')?.await?.()).then(once, once)
}

function registerPair(host: Deferring, pair: ToolDefinition[]): void {
  try {
    const taken = pair.find(({ name }) => host.ctx.tools.get(name))
    if (taken) throw new Error(`another plugin has a tool named ${taken.name}`)
    for (const definition of pair) host.ownTools.add(host.ctx, definition, (agent) => isWorthDeferring(host, agent))
  } catch (error) {
    if (host.runtime.enabled('defer')) host.runtime.warn('defer is off', error)
  }
}

export function mount(dsh: DshHost): void {
  if (admitsToolsFirst(dsh.ctx)) throw new Error('it lets no plugin shorten the tool list')
  if (typeof dsh.ctx.tools.schemas !== 'function') throw new Error('it does not list its tools')
  const host: Deferring = { ...dsh, conversations: new WeakMap() }
  const pair = [toolSearchDefinition(host), toolCallDefinition(host)]
  afterOtherPlugins(host.ctx, () => registerPair(host, pair))
  shapeRequests(host)
  checkDeferredCalls(host)
  appendNotices(host)
}
