/**
 * No hook can replace a call's arguments, so this wraps the `bash` tool's `execute`. That runs after policy, guards and
 * approval, which have all seen the original, and inside the same sandbox.
 */
import type { ToolDefinition, ToolExecution, ToolRunContext } from '@deepseek-ai/dsh-tools'
import type {} from '@deepseek-ai/dsh-user-approval'
import { invocationsOf, programOf } from '../../../base/command.js'
import { planFor } from '../../../conversation/rewrite-plan.js'
import { fellBackLine, type Rewrite, ranLine, shouldFallBack } from '../../../rewrite/index.js'
import { sessionEvents } from '../compat.js'
import type { DshHost } from '../host.js'

export const needs = ['tools']

type Execute = ToolDefinition['execute']

/** A persistent shell, which has no `workdir`, may hold functions and aliases that the guard cannot see. */
function startsFreshShell(definition: ToolDefinition): boolean {
  return 'workdir' in Object(definition.parameters.properties)
}

function wasAsked({ agent, callId }: ToolExecution): boolean {
  if (!agent) return true
  return sessionEvents(agent.session).some((event) => event.type === 'approval/asked' && event.data.callId === callId)
}

function failedByItself(rewrite: Rewrite, value: unknown): boolean {
  const { exitCode = null, timedOut, stdout, stderr } = Object(value)
  return !timedOut && shouldFallBack(rewrite, { exitCode, stdout: stdout?.text ?? '', stderr: stderr?.text ?? '' })
}

export function mount({ ctx, runtime }: DshHost): void {
  /** Calls that policy let through without a question. */
  const allowed = new WeakSet<ToolExecution>()
  const firstLines = new WeakMap<ToolExecution, string>()
  const wrapped = new WeakSet<ToolDefinition>()
  let mounted = true
  ctx.effect(() => () => {
    mounted = false
  })

  async function rewriteOf(args: unknown, exec: ToolExecution): Promise<Rewrite | undefined> {
    const { command, run_in_background, sandbox_permissions } = Object(args)
    // A program reads a nested call's output, and a job's failure comes too late for a fallback.
    if (!mounted || typeof command !== 'string' || exec.parent !== undefined || run_in_background) return undefined
    try {
      const { rewrite } = await planFor(runtime, command, sandbox_permissions !== undefined || !allowed.has(exec))
      return rewrite && !wasAsked(exec) ? rewrite : undefined
    } catch (error) {
      runtime.warn('a command ran as written, because rewriting failed', error)
      return undefined
    }
  }

  async function executeRewritten(execute: Execute, args: unknown, exec: ToolRunContext): Promise<unknown> {
    const rewrite = await rewriteOf(args, exec)
    if (!rewrite) return execute(args, exec)
    const { command } = Object(args)
    const value = await execute({ ...Object(args), command: rewrite.command }, exec)
    const fallsBack = failedByItself(rewrite, value)
    const line = fallsBack ? fellBackLine(command) : ranLine(rewrite)
    firstLines.set(exec, line)
    const { count } = runtime.conversation(exec.agent?.session.id)
    count.call(rewrite.source === 'rtk' ? 'rtk' : 'rewrite', programOf(invocationsOf(command)), line)
    return fallsBack ? execute(args, exec) : value
  }

  function wrap(definition: ToolDefinition | undefined): void {
    if (!definition || wrapped.has(definition) || !startsFreshShell(definition)) return
    wrapped.add(definition)
    const { execute } = definition
    const wrapper: Execute = (args, exec) => executeRewritten(execute.bind(definition), args, exec)
    definition.execute = wrapper
    ctx.effect(() => () => {
      // If another plugin has wrapped it since, this wrapper stays in the chain and does nothing.
      if (definition.execute === wrapper) definition.execute = execute
    })
  }

  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const decision = await next()
      if (exec.name !== 'bash' || decision.kind !== 'allow' || !runtime.enabled('rewrite')) return decision
      try {
        wrap(ctx.tools.get('bash', exec.agent))
        allowed.add(exec)
      } catch (error) {
        runtime.warn('commands are not rewritten, because the bash tool cannot be wrapped', error)
      }
      return decision
    },
    { prepend: true },
  )

  // Mounted before condensing, and so outside it: the line is no part of the stored original.
  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    const line = firstLines.get(exec)
    if (!line || decision.kind !== 'accept' || decision.value !== undefined) return decision
    const [first, ...rest] = decision.content ?? result.content
    if (first?.type !== 'text') return decision
    return { ...decision, content: [{ ...first, text: line + first.text }, ...rest] }
  })
}
