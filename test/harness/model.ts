// A scripted model on loopback, for chat completions and the Messages API. It records every request.
import type { IncomingHttpHeaders } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { type ChatBody, type ChatMessage, chatEvents, type Usage } from './chat.js'
import { messageEvents, toChatBody } from './messages-api.js'
import { type ModelServer, serveModel } from './model-server.js'

export type { ChatBody, ChatMessage }

export interface ModelRequest {
  kind: 'agent' | 'title' | 'compaction'
  at: number
  sessionId?: string
  body: ChatBody
  /** What the reply reported, once it has been sent. */
  usage?: Usage
}

export interface ScriptedCall {
  tool: string
  args?: Record<string, unknown>
}

/** One tool call, several, a text that ends the turn, or an HTTP error. */
export type Reply = ScriptedCall | { calls: ScriptedCall[] } | { text: string } | { status: number; message: string }

/** Each agent request uses up one step; after the last, the reply is "done". A function sees the request first. */
export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>)

export interface ScriptedModel extends ModelServer {
  requests: ModelRequest[]
  /** Errors thrown by steps. */
  errors: unknown[]
}

/** The text of the newest message, which after a tool call is its result. */
export function lastResult({ body }: ModelRequest): string {
  return body.messages.findLast((message) => message.role === 'tool')?.content ?? ''
}

/** A request in the order that a provider's prefix cache sees it: system text, tools, history. */
export function promptText({ messages: [first, ...rest], tools = [] }: ChatBody): string {
  return [first, tools, ...rest].map((part) => JSON.stringify(part)).join('')
}

export function sharedPrefixLength(a: string, b: string): number {
  let length = 0
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++
  return length
}

/** The most that a DSH release allows for a conversation's title. */
const TITLE_TOKENS = 4096

function kindOf(headers: IncomingHttpHeaders, body: ChatBody): ModelRequest['kind'] {
  if (headers['x-deepseek-harness-compact']) return 'compaction'
  return body.tools === undefined && (body.max_tokens ?? Infinity) <= TITLE_TOKENS ? 'title' : 'agent'
}

/** For the host to tell a parent that its subagent has ended. */
const SETTLE_MS = 300

let callCount = 0

function messageFor(reply: Exclude<Reply, { status: number }>): ChatMessage {
  if ('text' in reply) return { role: 'assistant', content: reply.text }
  const calls = ('calls' in reply ? reply.calls : [reply]).map(({ tool, args = {} }) => ({
    id: `call_${++callCount}`,
    function: { name: tool, arguments: JSON.stringify(args) },
  }))
  return { role: 'assistant', content: null, tool_calls: calls }
}

export async function startModel(steps: Step[]): Promise<ScriptedModel> {
  const queue = [...steps]
  const requests: ModelRequest[] = []
  const errors: unknown[] = []
  const previousPrompts = new Map<string, string>()

  const finished = new Set<string | undefined>()

  /** A subagent of DSH 0.2 runs beside its parent. The parent waits here, so that steps are used in a fixed order. */
  async function waitForSubagent(request: ModelRequest): Promise<void> {
    const child = /^started subagent (\S+)$/.exec(lastResult(request))?.[1]
    if (!child || finished.has(child)) return
    while (!finished.has(child)) await sleep(20, undefined, { ref: false })
    await sleep(SETTLE_MS)
  }

  async function replyTo(request: ModelRequest): Promise<Reply> {
    if (request.kind !== 'agent') return { text: `scripted ${request.kind}` }
    const step = queue.shift() ?? { text: 'done' }
    try {
      return typeof step === 'function' ? await step(request) : step
    } catch (error) {
      errors.push(error)
      return { text: 'the script failed' }
    }
  }

  /** Four characters a token, and a cache that holds each conversation's previous request. */
  function usageOf({ kind, sessionId, body }: ModelRequest): Usage {
    const prompt = promptText(body)
    const cached = sharedPrefixLength(previousPrompts.get(`${kind} ${sessionId}`) ?? '', prompt)
    previousPrompts.set(`${kind} ${sessionId}`, prompt)
    return { input: Math.ceil(prompt.length / 4), cached: cached >> 2 }
  }

  const server = await serveModel(async ({ url, headers, body: text }) => {
    const isChat = url.endsWith('/chat/completions')
    if (!isChat && !url.endsWith('/messages')) return undefined
    const body: ChatBody = isChat ? JSON.parse(text) : toChatBody(JSON.parse(text))
    const sessionId = headers['x-deepseek-harness-session-id'] as string | undefined
    const request: ModelRequest = { kind: kindOf(headers, body), at: performance.now(), sessionId, body }
    await waitForSubagent(request)
    requests.push(request)
    const reply = await replyTo(request)
    if (request.kind === 'agent' && 'text' in reply) finished.add(sessionId)
    if ('status' in reply) return reply
    request.usage = usageOf(request)
    return { events: (isChat ? chatEvents : messageEvents)(messageFor(reply), request.usage) }
  })
  return { ...server, requests, errors }
}
