// The approval panel shows only a request's reason, and a dispatched call has no card of its own to look at. So the
// reason is made to start with the call: the real one, or `tool_call`'s own for a policy that asks about that.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import type {} from '@deepseek-ai/dsh-user-approval'
import { TOOL_CALL } from '../../../tools/tool-call.js'

type Call = Pick<ToolExecution, 'agent' | 'callId' | 'name' | 'arguments'>

/** Has approvals show this call, until it has a result. */
export type ShowInApprovals = (call: Call) => void

function reasonFor(exec: Call, reason: string | undefined): string {
  const call = `${exec.name} ${JSON.stringify(exec.arguments)}`
  if (reason?.startsWith(call)) return reason
  return reason ? `${call}\n${reason}` : call
}

export function showCallsInApprovals(ctx: Context): ShowInApprovals {
  const running = new WeakMap<Agent, Map<string | undefined, Call>>()
  const show: ShowInApprovals = (call) => {
    if (call.agent) running.set(call.agent, (running.get(call.agent) ?? new Map()).set(call.callId, call))
  }

  // A reason that is changed here also reaches the log.
  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      if (exec.name === TOOL_CALL.name) show(exec)
      if (!exec.agent || !running.get(exec.agent)?.has(exec.callId)) return next()
      const decision = await next()
      return decision.kind === 'ask' ? { kind: 'ask', reason: reasonFor(exec, decision.reason) } : decision
    },
    { prepend: true },
  )
  ctx.on('tools/result', ({ agent, callId }) => void (agent && running.get(agent)?.delete(callId)))

  // A tool may also ask by itself, as `write` does to leave the sandbox. If this throws, the host denies the call.
  ctx.on(
    'approval/request',
    (request, next) => {
      const exec = running.get(request.agent)?.get(request.callId)
      if (exec) Object.assign(request, { reason: reasonFor(exec, request.reason) })
      return next()
    },
    { prepend: true },
  )
  return show
}
