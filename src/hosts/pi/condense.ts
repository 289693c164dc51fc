import { recallTool } from '../../tools/recall.js'
import { shorten } from '../../tools/shorten.js'
import type { Context, ToolResultEvent } from './api.js'
import { addTool, type PiHost, textOf } from './host.js'
import { readShellResult } from './shell-result.js'

const SHELL_TOOLS = ['bash', 'powershell']
/** Pi's own limit for a result, less room for its status line. */
const MAX_BYTES = 50 * 1024 - 512

/** The results of earlier calls like this one, from the history that the next request will carry. */
function earlierResults({ sessionManager }: Context, { toolName, input }: ToolResultEvent): string[] {
  const calls = new Set<string | undefined>()
  return sessionManager.buildSessionProjection().messages.flatMap((message) => {
    if (message.role === 'toolResult') return calls.has(message.toolCallId) ? [textOf(message)] : []
    for (const { type, id, name, arguments: args } of Array.isArray(message.content) ? message.content : []) {
      // Some providers use a call's id again in a later message.
      if (type === 'toolCall') calls[name === toolName && args?.command === input.command ? 'add' : 'delete'](id)
    }
    return []
  })
}

/** Pi names a fork's parent by its file, `TIME_ID.jsonl`. */
function parentOf({ sessionManager }: Context): string | undefined {
  return /_([^_\\/]+)\.jsonl$/.exec(sessionManager.getHeader()?.parentSession ?? '')?.[1]
}

export function mountCondense(host: PiHost): void {
  const { pi, runtime, ownTools } = host
  host.on('session_start', 'nothing will be condensed', async (_event, ctx) => {
    addTool(host, ctx, recallTool(runtime), runtime.enabled('condense'))
  })

  host.on('agent_start', 'the recall store cannot be written', async (_event, ctx) => {
    if (ownTools.has('recall')) await runtime.recall.touch(ctx.sessionManager.getSessionId(), parentOf(ctx))
  })

  host.on('tool_result', 'output was left whole', async (event, ctx) => {
    const { toolName, parentToolCallId, input, content, details, structuredContent, isError } = event
    const isForModel =
      SHELL_TOOLS.includes(toolName) && !parentToolCallId && content.every(({ type }) => type === 'text')
    const canRecall = ownTools.has('recall') && pi.getActiveTools().includes('recall')
    if (!isForModel || !canRecall || !runtime.enabled('condense')) return undefined
    const { status, ...reading } = await readShellResult(textOf(event), details, isError)
    const result = await shorten(runtime, {
      ...reading,
      command: String(input.command),
      conversation: ctx.sessionManager.getSessionId(),
      earlier: earlierResults(ctx, event),
      maxBytes: MAX_BYTES,
      signal: ctx.signal,
    })
    if (!result) return undefined
    const text = status ? `${result.text}\n${status}` : result.text
    // Without the details, Pi's interface no longer says that it shows the last lines.
    return { content: [{ type: 'text', text }], details: {}, structuredContent }
  })
}
