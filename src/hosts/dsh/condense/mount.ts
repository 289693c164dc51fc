import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { MIN_BYTES } from '../../../condense/index.js'
import { shorten, shortenToolResult } from '../../../conversation/shorten.js'
import { textOf } from '../compat.js'
import type { DshHost } from '../host.js'
import { inlineCap, underCap } from './cap.js'
import { earlierResults } from './earlier.js'
import { createJobReader, isShellJob } from './jobs.js'
import { type Reading, readShellResult } from './shell.js'

export const needs = ['tools']

/** Room for the line that rewriting may put on top. */
const REWRITE_LINE_BYTES = 500
const SHELL_TOOLS = ['bash', 'pwsh']

export function mount({ ctx, runtime, ownTools }: DshHost): void {
  const readJob = createJobReader()

  function mayShorten(exec: ToolExecution): boolean {
    // A call with a parent is a program's, which needs the exact result. What `tool_call` runs for the model has none.
    return exec.parent === undefined && runtime.enabled('condense') && ownTools.has(exec.agent, 'recall')
  }

  async function shortenCommand(
    exec: ToolExecution,
    text: string,
    reading: Reading,
    earlier?: string[],
  ): Promise<string | undefined> {
    const { notices, ...output } = reading
    const cap = inlineCap(ctx) - Buffer.byteLength(notices)
    const shortened = await shorten(runtime, {
      ...output,
      earlier,
      shown: underCap(text.slice(0, text.length - notices.length), cap),
      maxBytes: cap - Math.min(REWRITE_LINE_BYTES, cap / 10),
      conversation: exec.agent?.session.id,
      signal: exec.signal,
    })
    return shortened && (shortened.text + notices).trimEnd()
  }

  async function shortenMcp(exec: ToolExecution, text: string, failed: boolean): Promise<string | undefined> {
    const cap = inlineCap(ctx)
    const shortened = await shortenToolResult(runtime, {
      tool: exec.name,
      args: exec.arguments,
      exitCode: failed ? 1 : undefined,
      output: text,
      shown: underCap(text, cap),
      maxBytes: cap,
      conversation: exec.agent?.session.id,
      signal: exec.signal,
    })
    return shortened?.text.trimEnd()
  }

  async function shorterText(
    exec: ToolExecution,
    result: ToolExecutionResult,
    content: ContentBlock[],
  ): Promise<string | undefined> {
    if (!exec.agent || content.filter((block) => block.type === 'text').length !== 1) return undefined
    if (exec.name === 'job_output' && isShellJob(result.value)) {
      const reading = await readJob(exec.agent, textOf(content), result.value)
      return mayShorten(exec) ? shortenCommand(exec, textOf(content), reading) : undefined
    }
    if (!mayShorten(exec)) return undefined
    if (exec.name.startsWith('mcp__')) return shortenMcp(exec, textOf(content), result.isError)
    if (!SHELL_TOOLS.includes(exec.name) || result.isError) return undefined
    const text = textOf(content)
    const { command } = Object(exec.arguments)
    const reading = { ...(await readShellResult(text, result.value)), command }
    return shortenCommand(exec, text, reading, text.length < MIN_BYTES ? [] : earlierResults(exec.agent.session, exec))
  }

  // Not prepended, so that it runs inside the spill policy and sees the text before that cuts it.
  ctx.on('tools/post-execute', async (exec, result, next) => {
    const decision = await next()
    if (decision.kind !== 'accept' || decision.value !== undefined) return decision
    try {
      const content = decision.content ?? result.content
      const text = await shorterText(exec, result, content)
      if (text === undefined) return decision
      return { ...decision, content: content.map((block) => (block.type === 'text' ? { ...block, text } : block)) }
    } catch (error) {
      runtime.warn('output was left whole, because it could not be read', error)
      return decision
    }
  })
}
