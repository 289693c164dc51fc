import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createRuntime } from '../../src/conversation/runtime.js'
import { Gateway } from '../../src/gateway/gateway.js'
import { textOf } from '../../src/gateway/results.js'
import { readServersFile } from '../../src/gateway/servers-file.js'
import type { LimitCase } from '../limits.js'

/** Lists as many tools as its first argument says, 100 a page. Each returns a log of as many bytes as its second. */
const SERVER = `
const [count, bytes] = process.argv.slice(2).map(Number)
const tool = (n) => ({ name: 'get_log' + n, description: 'Get the log of service' + n, inputSchema: { type: 'object' } })
const line = 'INFO served /api/orders in 12 ms\\n'
const answers = {
  initialize: () => ({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'logs', version: '1' } }),
  'tools/list': ({ cursor = 0 } = {}) => ({
    tools: Array.from({ length: 100 }, (_, n) => tool(+cursor + n)),
    nextCursor: +cursor + 100 < count ? String(+cursor + 100) : undefined,
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: line.repeat(bytes / line.length) }] }),
}
require('node:readline').createInterface({ input: process.stdin }).on('line', (text) => {
  const { id, method, params } = JSON.parse(text)
  const reply = answers[method] ? { result: answers[method](params) } : { error: { code: -32601, message: 'Unknown' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
})`

function start(home: string, tools: number, bytes: number): Gateway {
  const [script, path] = [join(home, 'server.cjs'), join(home, 'servers.json')]
  const logs = { command: process.execPath, args: [script, String(tools), String(bytes)] }
  writeFileSync(script, SERVER)
  writeFileSync(path, JSON.stringify({ mcpServers: { logs } }))
  const runtime = createRuntime({ host: 'mcp', env: { ...process.env, WINNOW_HOME: home } })
  return new Gateway(runtime, readServersFile(path, { env: runtime.env, folder: home }), { deny: [] })
}

async function ask(gateway: Gateway, tool: string, args: Record<string, unknown>): Promise<string> {
  return textOf(await gateway.tools.find(({ name }) => name === tool)!.run(args, {}))
}

export default [
  {
    name: 'A server that the gateway starts and searches',
    unit: 'tools',
    usual: 1000,
    prepare: (size, home) => async () => {
      const gateway = start(home, size, 0)
      await gateway.started
      assert.match(await ask(gateway, 'tool_search', { query: `log of service${size - 1}` }), /get_log\d*999/)
    },
  },
  {
    name: 'A result that the gateway condenses',
    unit: 'bytes',
    usual: 5_000_000,
    async prepare(size, home) {
      const gateway = start(home, 100, size)
      await gateway.started
      const call = { name: 'mcp__logs__get_log0', arguments: {} }
      return async () => assert.match(await ask(gateway, 'tool_call', call), /recall [0-9a-f]{16}/)
    },
  },
] satisfies LimitCase[]
