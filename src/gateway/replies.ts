// Reads what a server sends. The SDK drops any message that strays from the schema, and the call then waits for ever,
// so each is first put into the shape that the SDK takes. A tool's result is wrapped, to keep the SDK from judging it.
import { type CallToolResult, type JSONRPCMessage, ProtocolErrorCode } from '@modelcontextprotocol/client'
import { isRecord } from '../catalog/index.js'
import { tidy } from '../config/layers.js'
import { exactJson, markNumbers, rounded } from './numbers.js'

const CALL = 'tools/call'
/** In a schema, only these are worth keeping exact: an id among an argument's choices, say. */
const LONG_INTEGER = /^-?\d{16,}$/
/** The start of a reply, in which its id can be found even if the rest is not JSON. */
const REPLY_START = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*"?(\d+)"?\s*,.{0,20}"(?:result|error)"/
const REPLY_END = /^\s*\{.{0,20}"(?:result|error)".*"id"\s*:\s*"?(\d+)"?\s*\}\s*$/s

type Tree = Record<string, unknown>

/** The result that `Replies` wrapped. */
export function unwrapped({ structuredContent }: CallToolResult): unknown {
  return Object(structuredContent).result
}

/** The reply that stands in for one that cannot be used. */
export function unusableReply(id: number, why: string): JSONRPCMessage {
  const message = `the server's reply ${why}. The call may or may not have taken effect`
  return { jsonrpc: '2.0', id, error: { code: ProtocolErrorCode.ParseError, message } }
}

/** JSON-RPC 1.0 sends `"error": null` beside every result, and some libraries send their zero value. */
function isError({ error, result }: Tree): boolean {
  return Boolean(error) && (result == null || !isRecord(error) || Object.values(error).some(Boolean))
}

function errorOf(given: unknown): Tree {
  const { code, message, data, ...rest } = isRecord(given) ? given : ({ message: given } as Tree)
  const isCode = Number.isSafeInteger(rounded(code))
  const extra = isCode || code == null ? rest : { code, ...rest }
  return {
    code: isCode ? rounded(code) : ProtocolErrorCode.InternalError,
    message: typeof rounded(message) === 'string' ? message : exactJson(message ?? 'no reason was given'),
    data: Object.keys(extra).length > 0 ? { ...extra, data } : (data ?? undefined),
  }
}

function resultOf(method: string, result: unknown): Tree {
  if (method === CALL) {
    // A result that asks for input is not the tool's answer, and is the SDK's to deal with.
    if (isRecord(result) && result.resultType === 'input_required') return rounded(result)
    return { resultType: 'complete', content: [], structuredContent: { result } }
  }
  if (!isRecord(result)) return {}
  // Null is a value in a schema. Anywhere else it stands for a field that is absent.
  const { tools, ...rest } = result
  return { ...tidy(rounded(rest)), ...(tools !== undefined && { tools: rounded(tools ?? [], LONG_INTEGER) }) }
}

/** The requests of one connection that have not been answered, and the reading of its messages. */
export class Replies {
  private readonly pending = new Map<number, string>()
  private lastSent: number | undefined

  sent(message: JSONRPCMessage): void {
    const { id, method, params } = message as Tree
    this.lastSent = typeof id === 'number' && typeof method === 'string' ? id : undefined
    if (this.lastSent !== undefined) this.pending.set(this.lastSent, String(method))
    if (method === 'notifications/cancelled') this.pending.delete(Object(params).requestId)
  }

  /** Whether `id` is that of a tool call that still has no reply. */
  awaitsCall(id: number | undefined): id is number {
    return id !== undefined && this.pending.get(id) === CALL
  }

  /** The messages in `text`: none if it is a log line. `request` is the id that it must be the reply to, if that is known. */
  read(text: string, request?: number): JSONRPCMessage[] {
    try {
      const messages: unknown[] = [JSON.parse(markNumbers(text.replace(/^\uFEFF/, '')))].flat()
      return messages.filter(isRecord).flatMap((message) => this.mend(message, request) ?? []) as JSONRPCMessage[]
    } catch {
      const id = Number((REPLY_START.exec(text) ?? REPLY_END.exec(text))?.[1])
      return this.pending.delete(id) ? [unusableReply(id, 'is not valid JSON')] : []
    }
  }

  private mend(message: Tree, request: number | undefined): Tree | undefined {
    const hasOutcome = 'result' in message || 'error' in message
    const { method, params, id: given } = message
    if (typeof method === 'string' && method && message.result == null && message.error == null) {
      const rest = { ...(given != null && { id: given }), ...(isRecord(params) && { params: tidy(rounded(params)) }) }
      return { jsonrpc: '2.0', method, ...rest }
    }
    if (!hasOutcome && !('jsonrpc' in message)) return undefined
    const id = given == null ? this.meantBy(message, request) : rounded(given)
    // The SDK names a few requests of its own with strings, and deals with their replies.
    const asked = this.pending.get(Number(id))
    if (id === undefined || (!asked && typeof id !== 'string')) return undefined
    const outcome = isError(message)
      ? { error: errorOf(message.error) }
      : { result: resultOf(asked ?? '', message.result) }
    this.pending.delete(Number(id))
    return { jsonrpc: '2.0', id: asked ? Number(id) : id, ...outcome }
  }

  /** A server that could not read a request answers with no id. On a pipe, that is only plain if one call can be meant. */
  private meantBy(message: Tree, request: number | undefined): number | undefined {
    const isOnlyCall = this.pending.size === 1 && this.awaitsCall(this.lastSent)
    return request ?? (isOnlyCall && 'jsonrpc' in message && isError(message) ? this.lastSent : undefined)
  }
}
