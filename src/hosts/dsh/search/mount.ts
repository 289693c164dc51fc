// The host's `grep` and `glob` stay registered, so their schemas, guidance, cards and restrictions are its own. Winnow
// answers their calls before they reach ripgrep, and `next()` is always the way back to it.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { PostToolDecision, ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { estimateTokens } from '../../../tokens/estimate.js'
import { isLocal, saveSpill, textOf, workingDirectory } from '../compat.js'
import type { DshHost } from '../host.js'
import type { Answer } from './answer.js'
import { failureFor } from './failure.js'
import { isSearchTool, parseRequest } from './request.js'

export const needs = ['tools']

/** By default the host shows no more of any result, so a map cannot have saved more. */
const MAX_PAGE_TOKENS = 12_500

async function answer({ ctx, runtime, workspaces }: DshHost, exec: ToolExecution): Promise<Answer | undefined> {
  // The listener also fires for a tool that is restricted for this agent, and then there is no definition.
  const tool = ctx.tools.get(exec.name, exec.agent)
  const search = tool && runtime.enabled('search') && isLocal(ctx, exec.agent) && parseRequest(tool, exec.arguments)
  if (!search) return undefined
  const root = await workingDirectory(ctx, exec.agent, exec.signal)
  const { enclosing } = runtime.settings().search
  return workspaces.use(root, (workspace) =>
    search({ workspace, tool, signal: exec.signal, forProgram: exec.parent !== undefined, enclosing }),
  )
}

/** The text for an answer that the host's rendering of the page does not cover. */
async function completeText(
  { ctx, runtime }: DshHost,
  exec: ToolExecution,
  { cut, hints }: Answer,
  page: string,
): Promise<string> {
  const saving = cut?.full === undefined ? undefined : saveSpill(ctx, exec, `${exec.name}-results.txt`, cut.full)
  const saved = await saving?.catch((error) => void runtime.warn('a full search result could not be saved', error))
  const text = [cut?.render(saved) ?? page, ...hints].join('\n')
  if (cut) {
    const sizes = { before: Math.min(estimateTokens(cut.page), MAX_PAGE_TOKENS), after: estimateTokens(text) }
    runtime.conversation(exec.agent?.session.id).count.result('search', exec.name, sizes)
  }
  return text
}

async function complete(
  host: DshHost,
  exec: ToolExecution,
  found: Answer,
  result: ToolExecutionResult,
  decision: PostToolDecision,
): Promise<PostToolDecision> {
  if (decision.kind !== 'accept' || 'value' in decision || result.isError) return decision
  const { cut, hints } = found
  // The card was made from the page alone, and no decision can replace it. On a frozen result this does nothing.
  if (cut && result.meta) Reflect.set(result, 'meta', { ...Object(result.meta), total: cut.total, truncated: true })
  if (decision.content) {
    // Another plugin has rewritten the page, perhaps to hide something. Its text stands, with the true total.
    const note = cut ? [{ type: 'text' as const, text: `\n(These are some of ${cut.total} results.)` }] : []
    return { ...decision, content: [...decision.content, ...note] }
  }
  if (!cut && hints.length === 0) return decision
  return {
    ...decision,
    content: [{ type: 'text', text: await completeText(host, exec, found, textOf(result.content)) }],
  }
}

/** Opens an agent's working folder ahead of its first search. Nothing waits for that, and a search reports any fault. */
function warmUp({ ctx, runtime, workspaces }: DshHost, agent: Agent): void {
  if (!runtime.enabled('search') || !isLocal(ctx, agent)) return
  const root = agent.session.header.cwd ?? process.cwd()
  workspaces.use(root, async () => {}).catch(() => {})
}

export function mount(host: DshHost): void {
  const { ctx, runtime } = host
  const answered = new WeakMap<object, Answer>()

  ctx.on('agent/created', ({ agent }) => warmUp(host, agent))

  ctx.on('tools/execute', async (exec, next) => {
    if (!isSearchTool(exec.name)) return next()
    try {
      const found = await answer(host, exec)
      if (found) {
        const hints = exec.parent ? [] : found.hints.map((hint) => `[winnow] ${hint}`)
        answered.set(exec, { ...found, hints })
        if (!found.cut) runtime.conversation(exec.agent?.session.id).count.call('search', exec.name, hints.join('\n'))
        return { isError: false, value: found.value, content: [] }
      }
    } catch (error) {
      const failure = failureFor(exec.name, error)
      if (failure) return failure
      runtime.warn('search fell back to ripgrep', error)
    }
    return next()
  })

  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    const found = answered.get(exec)
    answered.delete(exec)
    return found ? complete(host, exec, found, result, decision) : decision
  })
}
