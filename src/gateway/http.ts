import {
  isJSONRPCRequest,
  ProtocolErrorCode,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import type { Endpoint } from './entry.js'
import { fetchFor } from './fetch.js'

/** The message of the error that stands in for an answer that will never come. */
export const STREAM_LOST = 'the connection was lost'

/** The SDK leaves a request waiting when its stream ends without an answer. An error for an answered one is ignored. */
class WatchedTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message) || !message.method.startsWith('tools/')) return super.send(message, options)
    const error = { code: ProtocolErrorCode.InternalError, message: STREAM_LOST }
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error })
    return super.send(message, { ...options, onRequestStreamEnd })
  }
}

export function httpTransport(endpoint: Endpoint, env: NodeJS.ProcessEnv): Transport {
  const { kind, url, headers } = endpoint
  const options = { requestInit: { headers }, fetch: fetchFor(endpoint, env) }
  return kind === 'sse' ? new SSEClientTransport(new URL(url), options) : new WatchedTransport(new URL(url), options)
}

/** The status with which a server refused a request. */
export function statusOf(error: unknown): number | undefined {
  const { status, code } = Object(error)
  return [status, code].find((value) => typeof value === 'number' && value >= 300 && value < 600)
}

/** The SDK's own messages may quote the address or the reply, and either may hold a key. */
export function httpReason(error: unknown): string | undefined {
  const status = statusOf(error)
  if (status === 401 || status === 403)
    return `it answered HTTP ${status}. Check its "headers"; the gateway does not sign in with OAuth`
  if (status === 407) return 'the proxy answered HTTP 407. Give its user and password in the proxy variable'
  if (status) return `it answered HTTP ${status}`
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    const { code } = cause as NodeJS.ErrnoException
    if (/^(E[A-Z_]+|UND_\w+|\w*CERT\w*)$/.test(String(code)) && code !== 'ERA_NEGOTIATION_FAILED')
      return `it could not be reached (${code})`
  }
  return undefined
}
