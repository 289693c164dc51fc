// One live connection to a server. When it ends, `Upstream` makes a new one.

import {
  type CallToolResult,
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SseError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/client'
import * as z from 'zod/mini'
import { winnowVersion } from '../base/package.js'
import { errorMessage } from '../base/text.js'
import { type CatalogTool, isRecord } from '../catalog/index.js'
import { ChildTransport } from './child.js'
import type { Launch } from './entry.js'
import { httpReason, httpTransport, STREAM_LOST, statusOf } from './http.js'
import { unwrapped } from './replies.js'
import { toolResult } from './results.js'
import type { McpCall } from './tool.js'
import { waitAtMost } from './wait.js'

const MAX_PAGES = 1000
const MAX_REASON_CHARS = 300
const PING_MS = 3000
const GOODBYE_MS = 1000

/** Looser than the SDK's, which refuses the whole list for one odd tool. */
const toolsPage = z.looseObject({ tools: z.array(z.unknown()), nextCursor: z.optional(z.unknown()) })

export interface Dial {
  launch: Launch
  /** `legacy` opens with `initialize`. `auto` asks first whether the server speaks 2026-07-28. */
  mode: 'legacy' | 'auto'
}

/**
 * A program gets `initialize` first, because some end on any other opening and would have to be started twice. Over
 * HTTP the newer version comes first, because a server without sessions can announce changes only in that one.
 */
export function firstDial(launch: Launch): Dial {
  return { launch, mode: launch.kind === 'http' ? 'auto' : 'legacy' }
}

/** What is left to try after a server has refused an opening. */
export function nextDial({ launch, mode }: Dial, error: unknown): Dial | undefined {
  if (launch.kind === 'stdio')
    return mode === 'legacy' && error instanceof ProtocolError ? { launch, mode: 'auto' } : undefined
  const status = launch.kind === 'http' ? statusOf(error) : undefined
  if (status === 400 || status === 404 || status === 405) return { launch: { ...launch, kind: 'sse' }, mode: 'legacy' }
  return status === 500 && mode === 'auto' ? { launch, mode: 'legacy' } : undefined
}

/** Whether the server itself sent the error, as opposed to the connection failing. */
export function isAnswer(error: unknown): error is ProtocolError {
  return error instanceof ProtocolError && error.message !== STREAM_LOST
}

const hasCode = (error: unknown, code: SdkErrorCode): boolean => error instanceof SdkError && error.code === code

function toolOf(listed: unknown): CatalogTool[] {
  if (!isRecord(listed) || typeof listed.name !== 'string' || !listed.name) return []
  const description = [listed.description, listed.title].find((text) => typeof text === 'string')
  const inputSchema = isRecord(listed.inputSchema) ? listed.inputSchema : { type: 'object' }
  return [{ name: listed.name, description, inputSchema }]
}

export class Connection {
  private spent = false
  private calls = 0
  private closing: Promise<void> | undefined
  private readonly client: Client
  private readonly transport: Transport

  constructor({ launch, mode }: Dial, env: NodeJS.ProcessEnv, onChanged: () => void) {
    this.transport = launch.kind === 'stdio' ? new ChildTransport(launch, env) : httpTransport(launch, env)
    this.client = new Client(
      { name: 'winnow', version: winnowVersion() },
      { versionNegotiation: { mode }, listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } } },
    )
    // The option above is heeded only for a server that declares that its list may change.
    this.client.setNotificationHandler('notifications/tools/list_changed', onChanged)
    this.client.onclose = () => {
      this.spent = true
    }
    // An SSE session ends with its stream. The transport would go on into a new one that was never initialised.
    this.client.onerror = (error) => void (error instanceof SseError && this.close())
  }

  /** Whether it takes new calls. Those that are under way may still finish. */
  get usable(): boolean {
    return !this.spent && !(this.transport instanceof ChildTransport && this.transport.ending)
  }

  get instructions(): string | undefined {
    return this.client.getInstructions()
  }

  open(timeout: number): Promise<void> {
    return new Promise((resolve, reject) => {
      // The SDK's own timeout does not cover the wait for an SSE stream.
      const timer = setTimeout(() => reject(new SdkError(SdkErrorCode.RequestTimeout, 'timed out')), timeout).unref()
      this.client
        .connect(this.transport, { timeout })
        .then(resolve, reject)
        .finally(() => clearTimeout(timer))
    })
  }

  /** Every page. `timeout` is for them all. */
  async listTools(timeout: number): Promise<CatalogTool[]> {
    if (!this.client.getServerCapabilities()?.tools) return []
    const deadline = Date.now() + timeout
    const tools = new Map<string, CatalogTool>()
    const seen = new Set<unknown>()
    for (let cursor: unknown; seen.size < MAX_PAGES; ) {
      seen.add(cursor)
      const request = { method: 'tools/list', params: cursor === undefined ? {} : { cursor } }
      const options = { timeout: Math.max(deadline - Date.now(), 1) }
      const page = await this.client.request(request, toolsPage, options).catch((error) => {
        // An empty cursor is a cursor, but some servers mean the end by it, and refuse it when it comes back.
        if (cursor === '' && isAnswer(error)) return { tools: [], nextCursor: undefined }
        throw error
      })
      for (const tool of page.tools.flatMap(toolOf)) tools.set(tool.name, tool)
      cursor = page.nextCursor
      if (cursor == null || seen.has(cursor)) return [...tools.values()]
    }
    throw new Error(`its list of tools has more than ${MAX_PAGES} pages`)
  }

  /** An HTTP session may expire unseen. A ping finds that out, which a call cannot: it must not be sent twice. */
  async checkSession(): Promise<void> {
    if (!this.usable || !this.transport.sessionId) return
    await this.client.ping({ timeout: PING_MS }).catch((error) => this.noteFailure(error))
  }

  async call(
    tool: CatalogTool,
    args: Record<string, unknown>,
    { signal, onProgress }: McpCall,
    timeout: number,
  ): Promise<CallToolResult> {
    // Given a definition, the SDK never retries. This one has no output schema, so the result comes back unjudged.
    const options = { toolDefinition: tool as Tool, signal, onprogress: onProgress, timeout }
    this.calls++
    try {
      return toolResult(unwrapped(await this.client.callTool({ name: tool.name, arguments: args }, options)))
    } catch (error) {
      if (!signal?.aborted) this.noteFailure(error)
      throw error
    } finally {
      if (--this.calls === 0 && !this.usable) void this.close()
    }
  }

  /** Gives up an HTTP connection that has failed. A program's has failed only when the program has ended. */
  noteFailure(error: unknown): void {
    if (this.transport instanceof ChildTransport || isAnswer(error) || hasCode(error, SdkErrorCode.RequestTimeout))
      return
    this.spent = true
    if (this.calls === 0) void this.close()
  }

  /** The cause of a failure, as a clause. `limit` names the time limit that applied. */
  reason(error: unknown, limit = 'mcp.startTimeoutSeconds'): string {
    if (hasCode(error, SdkErrorCode.RequestTimeout)) return `it did not answer within ${limit}`
    const known = this.transport instanceof ChildTransport ? this.transport.ending : httpReason(error)
    return (!isAnswer(error) && known) || errorMessage(error).replace(/\s+/g, ' ').slice(0, MAX_REASON_CHARS)
  }

  close(): Promise<void> {
    this.spent = true
    this.closing ??= Promise.resolve().then(async () => {
      const { transport } = this
      if (transport instanceof StreamableHTTPClientTransport) await waitAtMost(transport.terminateSession(), GOODBYE_MS)
      await transport.close()
    })
    return this.closing
  }
}
