// What the client is given for a server's result or error.
import { isDeepStrictEqual } from 'node:util'
import type { CallToolResult, ProtocolError } from '@modelcontextprotocol/client'
import { isRecord } from '../catalog/index.js'
import { MIN_BYTES } from '../condense/index.js'
import type { Conversation } from '../conversation/conversation.js'
import type { CallResult } from '../conversation/types.js'
import { exactJson, mapStrings, rounded } from './numbers.js'
import { textResult } from './tool.js'

type Block = CallToolResult['content'][number]

/** Some languages write null for a field that is absent, and clients refuse it there. */
const NEVER_NULL = ['structuredContent', 'isError', '_meta']

/** A JSON-RPC error would be taken for one about `tool_call` itself, and some clients keep those from the model. */
export function errorResult({ code, message, data }: ProtocolError): CallToolResult {
  const text = message.startsWith('MCP error') ? message : `MCP error ${code}: ${message}`
  return { ...textResult(data === undefined ? text : `${text}\n${exactJson(data)}`), isError: true }
}

function blockOf(given: unknown): Block {
  if (isRecord(given) && typeof given.type === 'string') return given as Block
  return { type: 'text', text: typeof rounded(given) === 'string' ? String(given) : exactJson(given) }
}

/** A server's result as it came, but for what no client could read: anything that is not a block becomes a text block. */
export function toolResult(given: unknown): CallToolResult {
  if (!isRecord(given)) return { content: given == null ? [] : [blockOf(given)] }
  // `resultType` belongs to the protocol version, which may not be the client's.
  const fields = Object.entries(given).filter(
    ([key, value]) => key !== 'resultType' && !(value === null && NEVER_NULL.includes(key)),
  )
  return { ...Object.fromEntries(fields), content: [given.content ?? []].flat().map(blockOf) }
}

const textIn = (block: Block): string | undefined =>
  block.type === 'text' && typeof block.text === 'string' ? block.text : undefined

export function textOf({ content }: CallToolResult): string {
  return content.map((block) => textIn(block) ?? '').join('\n')
}

/** Whether `text` is the JSON of `structured`, or of its only field, under which SDKs put a result that is no object. */
function isJsonOf(text: string, structured: unknown): boolean {
  try {
    const [parsed, value] = [JSON.parse(text), rounded(structured)]
    const fields = isRecord(value) ? Object.values(value) : []
    return isDeepStrictEqual(parsed, value) || (fields.length === 1 && isDeepStrictEqual(parsed, fields[0]))
  } catch {
    return false
  }
}

/** If `structured` repeats `text`, the function that gives it with `shorter` in its place. */
function repeatOf(text: string, structured: unknown): ((shorter: string) => unknown) | undefined {
  const wanted = text.trim()
  if (structured === undefined || wanted.length < MIN_BYTES) return undefined
  // `tool_call` declares no output schema, so its result needs no structured content.
  if (isJsonOf(text, structured)) return () => undefined
  let found = false
  mapStrings(structured, (each) => {
    found ||= each.includes(wanted)
  })
  return found
    ? (shorter) => mapStrings(structured, (each) => each.replaceAll(wanted, () => shorter.trim()))
    : undefined
}

/** Passes the text blocks, and their copies in the structured content, through the conversation. All else stays as it is. */
export async function reviseResult(
  conversation: Conversation,
  result: CallToolResult,
  call: Pick<CallResult, 'tool' | 'args' | 'signal'>,
): Promise<CallToolResult> {
  const facts = { ...call, kind: 'other', exitCode: result.isError ? 1 : undefined } as const
  const content = [...result.content]
  let { structuredContent } = result
  for (const [at, block] of result.content.entries()) {
    const output = textIn(block)
    // The first block goes through whatever its size, so that the ledger counts the call.
    if (output === undefined || (at > 0 && output.length < MIN_BYTES)) continue
    const repeat = repeatOf(output, structuredContent)
    const revision = await conversation.revise({
      ...facts,
      output,
      // Some clients show the model structured content in place of the text, and then nothing was saved.
      unsure: structuredContent !== undefined && !repeat,
      // Structured content is only given up for a text whose original can be recalled.
      deliver: ({ id }) => !repeat || id !== undefined,
    })
    if (!revision) continue
    content[at] = { ...block, text: revision.text } as Block
    if (repeat) structuredContent = repeat(revision.text)
  }
  return { ...result, content, structuredContent }
}
