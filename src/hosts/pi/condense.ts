import type { Runtime } from '../../conversation/runtime.js'
import { shorten, shortenToolResult } from '../../conversation/shorten.js'
import { recallTool } from '../../tools/recall.js'
import type { Context, ToolOutput, ToolResultEvent } from './api.js'
import { addTool, type PiHost, textOf } from './host.js'
import { readMcpResult } from './mcp-result.js'
import { readShellResult } from './shell-result.js'

const SHELL_TOOLS = ['bash', 'powershell']
/** Pi's own limit for a result, less room for its status line. */
const MAX_BYTES = 50 * 1024 - 512
/** Pi's own limit for the text of an MCP tool. */
const MAX_MCP_BYTES = 20 * 1024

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

async function shorterCommand(runtime: Runtime, event: ToolResultEvent, ctx: Context): Promise<ToolOutput | undefined> {
  if (!event.content.every(({ type }) => type === 'text')) return undefined
  const { status, ...reading } = await readShellResult(textOf(event), event.details, event.isError)
  const result = await shorten(runtime, {
    ...reading,
    command: String(event.input.command),
    conversation: ctx.sessionManager.getSessionId(),
    earlier: earlierResults(ctx, event),
    maxBytes: MAX_BYTES,
    signal: ctx.signal,
  })
  if (!result) return undefined
  const text = status ? `${result.text}\n${status}` : result.text
  // Without the details, Pi's interface no longer says that it shows the last lines.
  return { content: [{ type: 'text', text }], details: {} }
}

async function shorterMcp(runtime: Runtime, event: ToolResultEvent, ctx: Context): Promise<ToolOutput | undefined> {
  const { toolName, input, content, details, isError } = event
  if (content.filter(({ type }) => type === 'text').length !== 1) return undefined
  const result = await shortenToolResult(runtime, {
    ...(await readMcpResult(textOf(event), details)),
    tool: toolName,
    args: input,
    exitCode: isError ? 1 : undefined,
    conversation: ctx.sessionManager.getSessionId(),
    maxBytes: MAX_MCP_BYTES,
    signal: ctx.signal,
  })
  if (!result) return undefined
  return { content: content.map((block) => (block.type === 'text' ? { ...block, text: result.text } : block)), details }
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
    const { toolName, parentToolCallId, structuredContent } = event
    const shorter = SHELL_TOOLS.includes(toolName) ? shorterCommand : toolName.startsWith('mcp__') && shorterMcp
    const canRecall = ownTools.has('recall') && pi.getActiveTools().includes('recall')
    if (!shorter || parentToolCallId || !canRecall || !runtime.enabled('condense')) return undefined
    const output = await shorter(runtime, event, ctx)
    // Pi drops the structured result unless it is given again.
    return output && { ...output, structuredContent }
  })
}
