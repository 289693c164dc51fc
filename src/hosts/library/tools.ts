// The tools of an agent of your own: which are declared, and how a call of each reaches the conversation.
import { errorMessage } from '../../base/text.js'
import { planDeferral, schemaTokens } from '../../catalog/index.js'
import { callOf } from '../../conversation/calls.js'
import type { Runtime } from '../../conversation/runtime.js'
import type { CallResult } from '../../conversation/types.js'
import type { Workspace } from '../../search/types.js'
import { findTool } from '../../tools/find.js'
import { grepTool } from '../../tools/grep.js'
import { lsTool } from '../../tools/ls.js'
import type { PinStoreOf } from '../../tools/pin-tool.js'
import { recallTool } from '../../tools/recall.js'
import { rulePinTool } from '../../tools/rule-pin.js'
import type { ToolDefinition } from '../../tools/search-tools.js'
import { stateWriteTool } from '../../tools/state-write.js'
import type { Tool, ToolCall, ToolResult } from '../../tools/tool.js'
import { checkArguments, resolveToolCall, TOOL_CALL } from '../../tools/tool-call.js'
import { TOOL_SEARCH, toolSearchTool } from '../../tools/tool-search.js'
import type { AgentTool, WinnowConversation } from './types.js'

type Present = (result: CallResult<string>) => Promise<string>
type ToolsFor = (id: string, present: Present) => Pick<WinnowConversation, 'tools' | 'call'>

const asAgentTool = ({ run, ...tool }: Tool): AgentTool => ({ ...tool, execute: run })

/** Winnow's tools, less those whose name the agent has taken, which for `recall` cannot work. */
function ownTools(runtime: Runtime, taken: string[], workspace: Workspace | undefined, pinsOf: PinStoreOf): Tool[] {
  const reserved = taken.find((name) => ['recall', TOOL_SEARCH.name, TOOL_CALL.name].includes(name))
  if (reserved) throw new Error(`"${reserved}" is the name of one of Winnow's tools. Give yours another.`)
  return [
    ...(workspace ? [grepTool, findTool, lsTool].map((create) => create(workspace, { runtime })) : []),
    recallTool(runtime),
    ...(runtime.enabled('pins') ? [rulePinTool(runtime, pinsOf), stateWriteTool(runtime, pinsOf)] : []),
  ].filter(({ name }) => !taken.includes(name))
}

/** Decides on the tool list once, since a change to it would cost a conversation its cached prefix. */
export function planTools(
  runtime: Runtime,
  theirs: readonly AgentTool[],
  workspace: Workspace | undefined,
  pinsOf: PinStoreOf,
): ToolsFor {
  const names = theirs.map(({ name }) => name)
  const own = ownTools(runtime, names, workspace, pinsOf).map(asAgentTool)
  const everyday = (name: string): boolean => callOf(name, {}).kind !== 'other'
  const plan = runtime.enabled('defer') ? planDeferral(theirs, runtime.settings().defer, { everyday }) : undefined
  const catalog = { declared: [...(plan?.declared ?? theirs), ...own], deferred: plan?.deferred ?? [] }
  const description = [TOOL_SEARCH.description, plan?.listing].filter(Boolean).join('\n')
  const search = asAgentTool({ ...toolSearchTool(runtime, () => catalog), description })

  return (id, present) => {
    async function run(tool: AgentTool, args: Record<string, unknown>, call?: ToolCall): Promise<ToolResult> {
      const result = await tool.execute(args, { ...call, conversation: id })
      const { text: output, exitCode, details } = typeof result === 'string' ? Object({ text: result }) : result
      const text = await present({ ...callOf(tool.name, args), output, exitCode, signal: call?.signal })
      return details ? { text, details } : { text }
    }

    async function runByName(given: Record<string, unknown> = {}, call?: ToolCall): Promise<ToolResult> {
      const { tool, arguments: args } = await resolveToolCall(runtime, given, catalog)
      const problem = catalog.deferred.includes(tool) && (await checkArguments(tool, args, catalog))
      if (problem) throw new Error(runtime.conversation(id).count.overhead('defer', problem))
      return run(tool, args, call)
    }

    const bind = (tool: AgentTool): ToolDefinition => {
      const { name, description, inputSchema } = tool
      return { name, description, inputSchema, execute: (args, call) => run(tool, args ?? {}, call) }
    }
    const tools = [...catalog.declared.map(bind), ...(plan ? [bind(search), { ...TOOL_CALL, execute: runByName }] : [])]

    let isCounted = false
    /** At the first call: a caller that only uses `present` may not have declared these tools at all. */
    function countSchemas(): void {
      const { count } = runtime.conversation(id)
      const added = tools.filter(({ name }) => !names.includes(name))
      count.schemas(added.map(({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema })))
      if (plan) count.prefix('defer', { before: schemaTokens(plan.deferred), after: 0 })
      isCounted = true
    }

    async function call(name: string, args: Record<string, unknown> = {}, signal?: AbortSignal): Promise<string> {
      if (!isCounted) countSchemas()
      const tool = tools.find((tool) => tool.name === name)
      const result = tool ? tool.execute(args, { signal }) : runByName({ name, arguments: args }, { signal })
      return result.then(({ text }) => text, errorMessage)
    }

    return { tools, call }
  }
}
