// An MCP server whose replies are given as text, so that they can be anything. Run as a program, it serves stdio.
import { createInterface } from 'node:readline'

const SCHEMA = '{"type":"object","properties":{"id":{"type":"integer","default":1234567890123456789}}}'
const PAGES = new Map([
  [undefined, `{"tools":[{"name":"say","inputSchema":{}},{"name":"echo","inputSchema":${SCHEMA}}],"nextCursor":""}`],
  ['', '{"tools":[{"name":"last"}],"nextCursor":null}'],
])
const ABOUT =
  '"capabilities":{"tools":{"listChanged":null}},"serverInfo":{"name":"replay","version":"1"},"instructions":null'

/** `say` answers with its `lines`, in which `@ID` is the request's id. `echo` answers with the request as it came. */
export function replies(request) {
  const { id, method, params } = JSON.parse(request)
  const result = (json) => [`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${json},"error":null}`]
  if (id === undefined) return []
  if (method === 'initialize') return result(`{"protocolVersion":"2025-06-18",${ABOUT}}`)
  if (method === 'tools/list') return result(PAGES.get(params?.cursor))
  if (method !== 'tools/call') return [JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32601, message: 'No' } })]
  if (params.name === 'say') return params.arguments.lines.map((line) => line.replaceAll('@ID', id))
  return result(JSON.stringify({ content: [{ type: 'text', text: request }] }))
}

/** Answers with JSON at /json and with events at /events, and speaks the older SSE transport at /sse. */
export function httpHandler() {
  let stream
  const events = (lines) => lines.map((line) => `data: ${line}\r\n\r\n`).join('')
  return async (request, response) => {
    const path = new URL(request.url, 'http://host').pathname
    const open = () => response.writeHead(200, { 'content-type': 'text/event-stream' })
    if (request.method !== 'POST') {
      if (path !== '/sse') return response.writeHead(405).end()
      stream = open()
      return stream.write('event: endpoint\ndata: /post\n\n')
    }
    const body = Buffer.concat(await request.toArray()).toString()
    const lines = replies(body)
    if (path === '/post') stream.write(events(lines))
    if (path === '/post' || JSON.parse(body).id === undefined) return response.writeHead(202).end()
    if (path === '/events') return open().end(events(lines))
    response.writeHead(200, { 'content-type': 'application/json' }).end(lines.at(-1))
  }
}

if (process.argv[2] === 'stdio') {
  createInterface({ input: process.stdin }).on('line', (request) => {
    for (const line of replies(request)) console.log(line)
  })
}
