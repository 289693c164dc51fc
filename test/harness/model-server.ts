// The HTTP side of a scripted model, whatever wire format it speaks.
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

export interface Posted {
  url: string
  headers: IncomingHttpHeaders
  body: string
}

/** An object is sent as JSON, and named by its `type` if it has one. */
export type StreamEvent = Record<string, unknown> | string

export type Answer = { events: StreamEvent[] } | { status: number; message: string }

export interface ModelServer {
  url: string
  close(): void
}

function frame(event: StreamEvent): string {
  if (typeof event === 'string') return `data: ${event}\n\n`
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`
}

/** Listens on loopback. A request that is no POST, or that gets no answer, is a 404. */
export async function serveModel(
  answerTo: (posted: Posted) => Answer | undefined | Promise<Answer | undefined>,
): Promise<ModelServer> {
  const server = createServer(async (request, response) => {
    const { method, url = '', headers } = request
    const body = await text(request).catch(() => '') // The host was stopped in mid-request.
    const answer = method === 'POST' && body ? await answerTo({ url, headers, body }) : undefined
    if (!answer) response.writeHead(404).end()
    else if ('status' in answer) {
      response.writeHead(answer.status, { 'content-type': 'application/json' })
      response.end(JSON.stringify({ error: { message: answer.message } }))
    } else response.writeHead(200, { 'content-type': 'text/event-stream' }).end(answer.events.map(frame).join(''))
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}
