import type { CallToolResult, ProtocolError } from '@modelcontextprotocol/client'
import { MIN_BYTES } from '../condense/index.js'
import type { Conversation } from '../conversation/conversation.js'
import type { CallResult } from '../conversation/types.js'
import { textResult } from './tool.js'

/** A JSON-RPC error would be taken for one about `tool_call` itself, and some clients keep those from the model. */
export function errorResult({ code, message, data }: ProtocolError): CallToolResult {
  const text = message.startsWith('MCP error') ? message : `MCP error ${code}: ${message}`
  return { ...textResult(data === undefined ? text : `${text}\n${JSON.stringify(data)}`), isError: true }
}

export function textOf({ content }: CallToolResult): string {
  return content.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
}

/** Passes the text blocks through the conversation. Every other block and field stays as it is. */
export async function reviseResult(
  conversation: Conversation,
  result: CallToolResult,
  call: Pick<CallResult, 'tool' | 'args' | 'signal'>,
): Promise<CallToolResult> {
  // Some clients show the model structured content in place of the text, and then nothing was saved.
  const facts = { ...call, exitCode: result.isError ? 1 : undefined, unsure: result.structuredContent !== undefined }
  const content: CallToolResult['content'] = []
  for (const block of result.content) {
    // The first block goes through whatever its size, so that the ledger counts the call.
    const offered = block.type === 'text' && (content.length === 0 || block.text.length >= MIN_BYTES)
    const revision = offered ? await conversation.revise({ ...facts, kind: 'other', output: block.text }) : undefined
    content.push(offered && revision ? { ...block, text: revision.text } : block)
  }
  return { ...result, content }
}
