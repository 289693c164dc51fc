import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { fileURLToPath } from 'node:url'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { expect, onTestFinished, test, vi } from 'vitest'
import { freePort } from '../harness/port.js'
import { connect, realServer, serversFile, textOf } from '../support/mcp/client.js'

async function everythingOn(transport, port) {
  const env = { PORT: String(port) }
  const child = spawn(process.execPath, [await realServer('everything'), transport], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  await new Promise((resolve) => child.stderr.on('data', (chunk) => String(chunk).includes(env.PORT) && resolve(null)))
  return child
}

test.each([
  ['streamableHttp', 'mcp'],
  ['sse', 'sse'],
])('a real %s server that dies mid-call is reconnected once it is back', async (transport, path) => {
  const port = await freePort()
  const first = await everythingOn(transport, port)
  const mcp = await connect(['--servers', serversFile({ web: { url: `http://127.0.0.1:${port}/${path}?key=s3cret` } })])
  const echo = async () => textOf(await mcp.through('web__echo', { message: 'hi' }))
  expect(await echo()).toBe('Echo: hi')
  const onprogress = () => first.kill('SIGKILL')
  const killed = await mcp.through('trigger-long-running-operation', { duration: 60, steps: 600 }, { onprogress })
  expect(textOf(killed)).toMatch(/"web" failed during the call.*not repeated/)
  expect(await echo()).toMatch(/was not run.*unavailable/)
  const second = await everythingOn(transport, port)
  expect(await echo()).toBe('Echo: hi')

  // A restart between two calls costs neither of them.
  second.kill('SIGKILL')
  await once(second, 'exit')
  await everythingOn(transport, port)
  expect(await echo()).toBe('Echo: hi')
  expect(mcp.log()).not.toContain('s3cret')
})

test('reaches servers that speak only 2026-07-28, with headers, and hears of their changes', async () => {
  const names = ['first']
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'modern', version: '1' })
      for (const name of names)
        server.registerTool(name, {}, () => ({ content: [{ type: 'text', text: `${name} ran` }] }))
      return server
    },
    { legacy: 'reject' },
  )
  const http = createServer(async (request, response) => {
    if (request.headers.authorization !== 'Bearer s3cret')
      return response.writeHead(401).end(request.headers.authorization)
    const { method, headers } = request
    const body = method === 'POST' ? request : undefined
    const reply = await handler.fetch(new Request(url, { method, headers, body, duplex: 'half' }))
    response.writeHead(reply.status, Object.fromEntries(reply.headers))
    for await (const chunk of reply.body ?? []) response.write(chunk)
    response.end()
  }).listen(0, '127.0.0.1')
  await once(http, 'listening')
  onTestFinished(() => http.close().closeAllConnections())
  const url = `http://127.0.0.1:${http.address().port}/mcp`
  const program = `import { McpServer } from '@modelcontextprotocol/server'
    import { serveStdio } from '@modelcontextprotocol/server/stdio'
    serveStdio(() => {
      const server = new McpServer({ name: 'modern', version: '1' })
      server.registerTool('piped', {}, () => ({ content: [], structuredContent: [1, 2] }))
      return server
    }, { legacy: 'reject' })`
  const file = serversFile({
    web: { type: 'http', url, headers: { Authorization: 'Bearer ${KEY}' } },
    locked: { url, headers: { Authorization: 'Bearer wr0ng' } },
    pipe: {
      command: process.execPath,
      args: ['--input-type=module', '-e', program],
      cwd: fileURLToPath(new URL('.', import.meta.url)),
    },
  })
  const mcp = await connect(['--servers', file], { env: { KEY: 's3cret' } })
  expect(textOf(await mcp.through('web__first'))).toBe('first ran')
  expect((await mcp.through('pipe__piped')).structuredContent).toEqual({ result: [1, 2] })
  names.push('second')
  handler.notify.toolsChanged()
  await vi.waitFor(async () => expect(await mcp.search('second')).toContain('## mcp__web__second'), 20_000)
  expect(await mcp.search('first')).toContain('"locked" is unavailable: it answered HTTP 401')
  expect((await mcp.search('first')) + mcp.log()).not.toContain('wr0ng')
})
