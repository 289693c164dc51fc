import type { Context } from '@deepseek-ai/cordis'
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import type { ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { parseJsonc } from '../../../base/jsonc.js'
import { callOf } from '../../../conversation/calls.js'
import type { HistoryItem } from '../../../conversation/types.js'
import { spillCapBytes, textOf, toolResultsOf } from '../compat.js'
import type { DshHost } from '../host.js'
import { createJobReader, jobReadIn } from './jobs.js'
import { type Reading, readShellResult } from './shell.js'

export const needs = ['tools']

const DEFAULT_CAP_BYTES = 50_000
/** Room for the line that rewriting may put on top. */
const REWRITE_LINE_BYTES = 500
/** What the host leaves where it has cut a result, at once or later under pressure. */
const CUT_BY_HOST = /^\[\.\.\. tool result .*pruned|Full formatted result stored at: /m

/** The size in bytes past which the host's spill policy, which runs after Winnow, cuts a result to its two ends. */
function inlineCap(ctx: Context): number {
  const entries: { options: { name?: string; config?: unknown } }[] = [...(ctx.get('loader')?.entries?.() ?? [])]
  const config = entries.find(({ options }) => options.name === '@deepseek-ai/dsh-spill-policy')?.options.config
  return spillCapBytes(config) ?? DEFAULT_CAP_BYTES
}

/** What is left of `text` under the cap, without the host's notice. */
function underCap(text: string, cap: number): string {
  if (Buffer.byteLength(text) <= cap) return text
  const half = Math.floor(cap / 2)
  const [head, tail] = [Buffer.from(text.slice(0, half)), Buffer.from(text.slice(-half))]
  return head.toString('utf8', 0, half) + tail.toString('utf8', tail.length - half)
}

function historyOf(session: Session): HistoryItem[] {
  return session.deriveMessages().flatMap((message) => [
    ...message.content.flatMap((block) =>
      block.type === 'tool-call'
        ? { callId: block.id, tool: block.name, args: () => parseJsonc(block.arguments).value }
        : [],
    ),
    ...toolResultsOf(message).map(({ callId, content }) => {
      const text = textOf(content)
      return { callId, text, cutByHost: () => CUT_BY_HOST.test(text) }
    }),
  ])
}

export function mount({ ctx, runtime, ownTools }: DshHost): void {
  const readJob = createJobReader()

  async function revised(
    exec: ToolExecution,
    result: ToolExecutionResult,
    content: ContentBlock[],
  ): Promise<string | undefined> {
    const { agent, name, arguments: args, parent, signal } = exec
    if (!agent || content.filter((block) => block.type === 'text').length !== 1) return undefined
    const text = textOf(content)
    const call = callOf(name, args)
    let reading: Reading = { output: text, notices: '', exitCode: result.isError ? 1 : undefined }
    const jobRead = jobReadIn(ctx, exec, result.value)
    if (jobRead) {
      reading = await readJob(agent, text, jobRead)
      call.kind = 'shell'
    } else if (call.kind === 'shell') {
      if (result.isError) return undefined // The command did not run.
      reading = await readShellResult(text, result.value)
    }

    const { notices, ...facts } = reading
    const cap = inlineCap(ctx) - Buffer.byteLength(notices)
    const seam = { canRecall: ownTools.has(agent, 'recall'), history: () => historyOf(agent.session) }
    const revision = await runtime.conversation(agent.session.id, seam).revise({
      ...call,
      ...facts,
      // What `tool_call` runs for the model has no parent.
      forProgram: parent !== undefined,
      shown: underCap(text.slice(0, text.length - notices.length), cap),
      maxBytes: cap - Math.min(REWRITE_LINE_BYTES, cap / 10),
      signal,
    })
    return revision && [revision.text.replace(/\n$/, ''), notices].filter(Boolean).join('\n')
  }

  // Not prepended, so that it runs inside the spill policy and sees the text before that cuts it.
  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    if (decision.kind !== 'accept' || decision.value !== undefined) return decision
    try {
      const content = decision.content ?? result.content
      const text = await revised(exec, result, content)
      if (text === undefined) return decision
      return { ...decision, content: content.map((block) => (block.type === 'text' ? { ...block, text } : block)) }
    } catch (error) {
      runtime.warn('output was left whole, because it could not be read', error)
      return decision
    }
  })
}
