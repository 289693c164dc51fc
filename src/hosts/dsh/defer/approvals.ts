// Approvals for a dispatched call. The panel shows only a request's reason, and the call has no card of its own to
// look at, so the reason is made to start with the call. A question about `tool_call` itself is put off until the real
// call, so that the user is asked once, and about the real tool.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type {} from '@deepseek-ai/dsh-user-approval'
import { TOOL_CALL } from '../../../tools/tool-call.js'
import type { DshHost } from '../host.js'

type Call = Pick<ToolExecution, 'agent' | 'callId' | 'name' | 'arguments'>

interface Running {
  call: Call
  /** A question about `tool_call` that the user has not been asked yet. */
  owed?: { reason?: string }
}

/** Announces the real call that `dispatcher` is about to make. */
type Announce = (call: Call, dispatcher: Call) => void

function reasonFor({ name, arguments: args }: Call, ...reasons: (string | undefined)[]): string {
  const call = `${name} ${JSON.stringify(args)}`
  const lines = [...new Set(reasons)].filter(Boolean)
  return (lines[0]?.startsWith(call) ? lines : [call, ...lines]).join('\n')
}

export function approveRealCalls({ ctx, ownTools }: DshHost): Announce {
  const running = new WeakMap<Agent, Map<string | undefined, Running>>()
  const find = ({ agent, callId }: { agent?: Agent; callId?: string }): Running | undefined =>
    agent && running.get(agent)?.get(callId)
  const track = (entry: Running): void => {
    const { agent, callId } = entry.call
    if (agent) running.set(agent, (running.get(agent) ?? new Map()).set(callId, entry))
  }
  ctx.on('tools/result', ({ agent, callId }) => void (agent && running.get(agent)?.delete(callId)))

  // A reason that is changed here also reaches the log.
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const isDispatcher = exec.name === TOOL_CALL.name && ownTools.has(exec.agent, exec.name)
      if (isDispatcher) track({ call: exec })
      const entry = find(exec)
      const decision = await next()
      if (!entry || decision.kind === 'deny' || (decision.kind === 'allow' && !entry.owed)) return decision
      const reason = decision.kind === 'ask' ? decision.reason : undefined
      if (isDispatcher) {
        entry.owed = { reason }
        return { kind: 'allow' }
      }
      const question = { kind: 'ask', reason: reasonFor(exec, reason, entry.owed?.reason) } as const
      entry.owed = undefined
      return question
    },
    { prepend: true },
  )

  // Another listener can answer for the real call without calling the one above.
  ctx.tools.guard((exec) =>
    exec.name !== TOOL_CALL.name && find(exec)?.owed
      ? `tool_call needs approval, which could not be asked for. Call ${exec.name} by its own name.`
      : undefined,
  )

  // A tool may also ask by itself, as `write` does to leave the sandbox. If this throws, the host denies the call.
  ctx.on(
    'approval/request',
    (request, next) => {
      const entry = find(request)
      if (entry) Object.assign(request, { reason: reasonFor(entry.call, request.reason) })
      return next()
    },
    { prepend: true },
  )
  return (call, dispatcher) => track({ call, owed: find(dispatcher)?.owed })
}
