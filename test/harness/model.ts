// A scripted chat-completions server on loopback. It stands in for the model and records every request.
import type { IncomingHttpHeaders } from 'node:http'
import { type ModelServer, serveModel } from './model-server.js'

export interface ChatMessage {
  role: string
  content: string | null
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

export interface ChatBody {
  messages: ChatMessage[]
  tools?: { function: { name: string; description: string; parameters: unknown } }[]
  max_tokens?: number
}

export interface ModelRequest {
  kind: 'agent' | 'title' | 'compaction'
  at: number
  sessionId?: string
  body: ChatBody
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

function kindOf(headers: IncomingHttpHeaders, body: ChatBody): ModelRequest['kind'] {
  if (headers['x-deepseek-harness-compact']) return 'compaction'
  return body.tools === undefined && (body.max_tokens ?? Infinity) <= 64 ? 'title' : 'agent'
}

let callCount = 0

function choiceFor(reply: Exclude<Reply, { status: number }>): object {
  if ('text' in reply) return { delta: { content: reply.text }, finish_reason: 'stop' }
  const calls = ('calls' in reply ? reply.calls : [reply]).map(({ tool, args = {} }, index) => ({
    index,
    id: `call_${++callCount}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(args) },
  }))
  return { delta: { tool_calls: calls }, finish_reason: 'tool_calls' }
}

export async function startModel(steps: Step[]): Promise<ScriptedModel> {
  const queue = [...steps]
  const requests: ModelRequest[] = []
  const errors: unknown[] = []
  const previousPrompts = new Map<string, string>()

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
  function usageOf({ kind, sessionId, body }: ModelRequest): object {
    const prompt = promptText(body)
    const cached = sharedPrefixLength(previousPrompts.get(`${kind} ${sessionId}`) ?? '', prompt)
    previousPrompts.set(`${kind} ${sessionId}`, prompt)
    return { prompt_tokens: Math.ceil(prompt.length / 4), prompt_cache_hit_tokens: cached >> 2, completion_tokens: 1 }
  }

  const server = await serveModel(async ({ url, headers, body: text }) => {
    if (!url.endsWith('/chat/completions')) return undefined
    const body: ChatBody = JSON.parse(text)
    const sessionId = headers['x-deepseek-harness-session-id'] as string | undefined
    const request: ModelRequest = { kind: kindOf(headers, body), at: performance.now(), sessionId, body }
    requests.push(request)
    const reply = await replyTo(request)
    return 'status' in reply ? reply : { events: [{ choices: [choiceFor(reply)], usage: usageOf(request) }, '[DONE]'] }
  })
  return { ...server, requests, errors }
}
