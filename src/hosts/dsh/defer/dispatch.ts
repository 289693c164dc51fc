// `tool_call` sends the real call through the host's whole pipeline, as if the model had made it.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { ToolDefinition, ToolExecutionInput, ToolRunContext } from '@deepseek-ai/dsh-tools'
import { isRecord } from '../../../catalog/index.js'
import { resolveToolCall, TOOL_CALL } from '../../../tools/tool-call.js'
import { executeCall, textOf, toCallId } from '../compat.js'
import { approveRealCalls } from './approvals.js'
import { catalogOf, type Deferring } from './conversations.js'
import { RUN_CODE, SHELLS } from './rules.js'

const DIRECT_ONLY = new Set([...SHELLS, RUN_CODE, TOOL_CALL.name])

async function dispatch(
  host: Deferring,
  args: unknown,
  exec: ToolRunContext,
  onCall: (call: ToolExecutionInput) => void,
): Promise<ContentBlock[]> {
  const { agent, rootCallId, signal } = exec
  if (!agent) throw new Error('tool_call works only inside a conversation.')
  const call = await resolveToolCall(host.runtime, isRecord(args) ? args : {}, catalogOf(host, agent))
  const { name } = call.tool
  if (DIRECT_ONLY.has(name)) throw new Error(`Call ${name} directly, not through tool_call.`)

  const callId = toCallId(`${exec.callId}:call`)
  // With a `parent` the host takes the caller for a program, and skips the spill file and a workflow's run record.
  const parent = exec.parent && exec.token
  const input = { callId, rootCallId, name, arguments: call.arguments, agent, signal, parent }
  onCall(input)
  const result = await executeCall(host.ctx, input)

  for (const message of result.additionalContexts ?? []) exec.deferContext(message)
  if (result.concludesTurn) exec.concludeTurn()
  if (result.isError) throw new Error(textOf(result.content).replace(/^Error: /, ''))
  return result.content
}

export function toolCallDefinition(host: Deferring): ToolDefinition {
  const { ctx } = host
  const announce = approveRealCalls(host)

  // The real call's result has been through the host's listeners. A second pass under the name `tool_call` would cut
  // a long `read`, and hide a repeated call from the host's reminder.
  const dispatched = new WeakSet<object>()
  ctx.on('tools/post-execute', async (exec, _result, next) => (dispatched.has(exec) ? { kind: 'accept' } : next()), {
    prepend: true,
  })

  // The host asks whether a call may overlap others without saying whose call it is, and in the web profile a tool can
  // be looked up only through an agent. Presets differ in which tools they have, not in how a tool behaves.
  let latest: WeakRef<Agent> | undefined
  ctx.on('agent/pre-step', ({ agent }, next) => {
    latest = new WeakRef(agent)
    return next()
  })

  return {
    name: TOOL_CALL.name,
    description: TOOL_CALL.description,
    parameters: TOOL_CALL.inputSchema,
    output: { schema: { type: 'array', items: {} }, render: (_args, content) => content as unknown as ContentBlock[] },
    execute: (args, exec) =>
      dispatch(host, args, exec, (call) => {
        announce(call, exec)
        dispatched.add(exec)
      }),
    isConcurrencySafe: (args) =>
      isRecord(args) && ctx.tools.get(String(args.name), latest?.deref())?.isConcurrencySafe?.(args.arguments) === true,
    presentCall: (args) =>
      isRecord(args)
        ? { card: 'generic', title: String(args.name), kind: 'other', rawInput: args.arguments }
        : undefined,
  }
}
