import type { CallToolResult, ProtocolError } from '@modelcontextprotocol/client'
import { MIN_BYTES } from '../condense/index.js'
import type { Runtime } from '../conversation/runtime.js'
import { shortenToolResult, type ToolResultRequest } from '../conversation/shorten.js'
import type { LedgerEntry } from '../store/ledger.js'
import { textResult } from './tool.js'

/** A JSON-RPC error would be taken for one about `tool_call` itself, and some clients keep those from the model. */
export function errorResult({ code, message, data }: ProtocolError): CallToolResult {
  const text = message.startsWith('MCP error') ? message : `MCP error ${code}: ${message}`
  return { ...textResult(data === undefined ? text : `${text}\n${JSON.stringify(data)}`), isError: true }
}

export function textOf({ content }: CallToolResult): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
}

/** Some clients show the model structured content in place of the text, and then nothing was saved. */
function claimingNothing(runtime: Runtime): Runtime {
  const record = (entry: LedgerEntry): void => runtime.ledger.record({ ...entry, after: entry.before })
  return { ...runtime, ledger: { ...runtime.ledger, record } }
}

/** Condenses the large text blocks. Every other block and field stays as it is. */
export async function condenseResult(
  runtime: Runtime,
  result: CallToolResult,
  request: Omit<ToolResultRequest, 'output'>,
): Promise<CallToolResult> {
  const counting = result.structuredContent === undefined ? runtime : claimingNothing(runtime)
  const content: CallToolResult['content'] = []
  for (const block of result.content) {
    // The first block goes through whatever its size, so that the ledger counts the call.
    const offered = block.type === 'text' && (content.length === 0 || block.text.length >= MIN_BYTES)
    const shortened = offered ? await shortenToolResult(counting, { ...request, output: block.text }) : undefined
    content.push(offered && shortened ? { ...block, text: shortened.text } : block)
  }
  return { ...result, content }
}
