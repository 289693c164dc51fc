import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { toolSearchTool } from '../../../tools/tool-search.js'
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

export function mount(dsh: DshHost): void {
  const host: Deferring = { ...dsh, conversations: new WeakMap() }
  for (const definition of [toolSearchDefinition(host), toolCallDefinition(host)]) {
    host.ownTools.add(host.ctx, definition, (agent) => isWorthDeferring(host, agent))
  }
  shapeRequests(host)
  checkDeferredCalls(host)
  appendNotices(host)
}
