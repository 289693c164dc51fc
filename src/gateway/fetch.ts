// The `fetch` of the SDK's HTTP transports. It is the only place where their messages can be seen as text.
import type { FetchLike, JSONRPCMessage } from '@modelcontextprotocol/client'
import { createParser } from 'eventsource-parser'
import type { Dispatcher } from 'undici'
import type { Endpoint } from './entry.js'
import { restoreNumbers, withoutMarks } from './numbers.js'
import { dispatcherFor } from './proxy.js'
import { Replies, unusableReply } from './replies.js'

/** The same events, with each message as `read` gives it. */
function mendedEvents(read: (data: string) => JSONRPCMessage[]): TransformStream<string, string> {
  let feed: (text: string) => void
  return new TransformStream({
    start(output) {
      ;({ feed } = createParser({
        onRetry: (ms) => output.enqueue(`retry: ${ms}\n`),
        onEvent({ id, event = 'message', data }) {
          const texts = event === 'message' ? read(data).map((message) => JSON.stringify(message)) : [data]
          // An id counts even without data: the stream is resumed from it.
          for (const text of texts.length === 0 && id ? [''] : texts) {
            output.enqueue(`${id ? `id: ${id}\n` : ''}event: ${event}\ndata: ${text.replaceAll('\n', '\ndata: ')}\n\n`)
          }
        },
      }))
    },
    transform: (text) => feed(text),
    flush: () => feed('\n\n'), // Some servers end the stream without the blank line that ends its last event.
  })
}

export function fetchFor({ kind, url }: Endpoint, env: NodeJS.ProcessEnv): FetchLike {
  const replies = new Replies()
  let dispatcher: Promise<Dispatcher> | undefined

  async function mended(response: Response, request: number | undefined): Promise<Response> {
    const type = response.headers.get('content-type')?.toLowerCase() ?? ''
    if (response.status !== 200 || !response.body) return response
    if (type.startsWith('text/event-stream')) {
      const events = mendedEvents((data) => replies.read(data, request))
      const body = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(events)
      return new Response(body.pipeThrough(new TextEncoderStream()), { headers: [...response.headers] })
    }
    if (kind === 'sse' || request === undefined) return response
    const text = await response.text()
    const messages = replies.read(text, request)
    if (replies.awaitsCall(request)) messages.push(unusableReply(request, 'has no result'))
    const headers = new Headers([...response.headers])
    if (messages.length > 0) headers.set('content-type', 'application/json')
    return new Response(messages.length > 0 ? JSON.stringify(messages) : text, { headers })
  }

  return async (address, init = {}) => {
    const sent = typeof init.body === 'string' ? JSON.parse(init.body) : undefined
    if (sent) replies.sent(sent)
    dispatcher ??= dispatcherFor(new URL(url), env)
    const [{ default: undici }, through] = await Promise.all([import('undici'), dispatcher])
    const response = await undici.fetch(address, {
      ...(init as object),
      headers: [...new Headers(init.headers)].map(([name, value]): [string, string] => [name, withoutMarks(value)]),
      body: sent && restoreNumbers(String(init.body)),
      dispatcher: through,
    })
    return mended(response as unknown as Response, sent?.method && typeof sent.id === 'number' ? sent.id : undefined)
  }
}
