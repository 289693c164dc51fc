import { readFile } from 'node:fs/promises'
import { callOf } from '../../conversation/calls.js'
import type { CallResult, HistoryItem } from '../../conversation/types.js'
import { recallTool } from '../../tools/recall.js'
import type { Context, ToolOutput, ToolResultEvent } from './api.js'
import { addTool, type PiHost, textOf } from './host.js'
import { readShellResult } from './shell-result.js'

/** Pi's own limit for a result, less room for its status line. */
const MAX_BYTES = 50 * 1024 - 512
/** Pi's own limit for the text of an MCP tool. */
const MAX_MCP_BYTES = 20 * 1024

const CUT_HEADING = /^Warning: truncated output \(.*\)\nTotal output lines: \d+\n\n/
const CUT_MARK = /…\d+ chars truncated…/

/** Finds the whole text behind an MCP tool's result, of which Pi keeps the two ends. */
async function readMcpResult(text: string, details: unknown): Promise<Pick<CallResult, 'output' | 'shown' | 'cut'>> {
  const heading = CUT_HEADING.exec(text)
  if (!heading) return { output: text }
  const file: unknown = Object(details).fullOutputPath
  const kept = text.slice(heading[0].length, text.lastIndexOf('\n\n[Full output: '))
  const mark = CUT_MARK.exec(kept)
  const whole = typeof file === 'string' ? await readFile(file, 'utf8').catch(() => undefined) : undefined
  // If another extension has changed the text, perhaps to hide a secret, the file no longer matches and is not used.
  const matches =
    mark && whole?.startsWith(kept.slice(0, mark.index)) && whole.endsWith(kept.slice(mark.index + mark[0].length))
  return matches ? { output: whole!, shown: text } : { output: text, cut: true }
}

function historyOf({ sessionManager }: Context): HistoryItem[] {
  return sessionManager.buildSessionProjection().messages.flatMap((message): HistoryItem[] => {
    if (message.role === 'toolResult') return [{ callId: message.toolCallId ?? '', text: textOf(message) }]
    const calls = Array.isArray(message.content) ? message.content.filter(({ type }) => type === 'toolCall') : []
    return calls.map(({ id = '', name = '', arguments: args }) => ({ callId: id, tool: name, args: () => args }))
  })
}

/** Pi names a fork's parent by its file, `TIME_ID.jsonl`. */
function parentOf({ sessionManager }: Context): string | undefined {
  return /_([^_\\/]+)\.jsonl$/.exec(sessionManager.getHeader()?.parentSession ?? '')?.[1]
}

async function revised(host: PiHost, event: ToolResultEvent, ctx: Context): Promise<ToolOutput | undefined> {
  const { toolName, input, content, details, isError, structuredContent } = event
  if (content.filter(({ type }) => type === 'text').length !== 1) return undefined
  const call = callOf(toolName, input)
  const { status, ...reading } =
    call.kind === 'shell'
      ? await readShellResult(textOf(event), details, isError)
      : { ...(await readMcpResult(textOf(event), details)), exitCode: isError ? 1 : undefined, status: '' }

  const canRecall = host.ownTools.has('recall') && host.pi.getActiveTools().includes('recall')
  const seam = { canRecall, bareReads: true, history: () => historyOf(ctx) }
  const revision = await host.runtime.conversation(ctx.sessionManager.getSessionId(), seam).revise({
    ...call,
    ...reading,
    forProgram: event.parentToolCallId !== undefined,
    maxBytes: toolName.startsWith('mcp__') ? MAX_MCP_BYTES : MAX_BYTES,
    signal: ctx.signal,
  })
  if (!revision) return undefined
  const text = status ? `${revision.text.replace(/\n?$/, '\n')}\n${status}` : revision.text
  return {
    content: content.map((block) => (block.type === 'text' ? { ...block, text } : block)),
    // Without a command's details, Pi's interface no longer says that it shows the last lines.
    details: call.kind === 'shell' ? {} : details,
    // Pi drops the structured result unless it is given again.
    structuredContent,
  }
}

export function mountCondense(host: PiHost): void {
  const { runtime } = host
  host.on('session_start', 'nothing will be condensed', async (_event, ctx) => {
    addTool(host, ctx, recallTool(runtime), runtime.needsRecall())
  })
  host.on('agent_start', 'the recall store cannot be written', (_event, ctx) =>
    runtime.conversation(ctx.sessionManager.getSessionId()).keepAlive(parentOf(ctx)),
  )
  host.on('tool_result', 'output was left whole', (event, ctx) => revised(host, event, ctx))
}
