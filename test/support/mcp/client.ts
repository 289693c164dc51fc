import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { afterAll } from 'vitest'
import { ensureFixture } from '../../harness/fixtures.js'
import { WINNOW_BIN } from '../cli.js'
import { tempDir } from '../files.js'

export const VERSIONS = ['2025-11-25', '2026-07-28']
export const MOCK = fileURLToPath(new URL('./mock-server.mjs', import.meta.url))

const clients: Client[] = []
afterAll(() => Promise.all(clients.map((client) => client.close())))

export const textOf = (result) => result.content.flatMap((block) => block.text ?? []).join('\n')

/** The official client, connected to the built `winnow mcp`. */
export async function connect(
  args: string[],
  { version = VERSIONS[0], cwd = tempDir(), env = {}, name = 'test' } = {},
) {
  const home = env.WINNOW_HOME ?? tempDir()
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [WINNOW_BIN, 'mcp', ...args],
    cwd,
    env: { WINNOW_HOME: home, ...env },
    stderr: 'pipe',
  })
  let log = ''
  transport.stderr!.on('data', (chunk) => {
    log += chunk
  })
  const mode = version === VERSIONS[0] ? 'legacy' : { pin: version }
  const client = new Client({ name, version: '1' }, { versionNegotiation: { mode } })
  clients.push(client)
  await client.connect(transport)
  const call = (tool, args = {}, options?) => client.callTool({ name: tool, arguments: args }, options)
  return {
    client,
    home,
    call,
    log: () => log,
    text: async (tool, args = {}) => textOf(await call(tool, args)),
    search: async (query) => textOf(await call('tool_search', { query })),
    through: (tool, args = {}, options?) => call('tool_call', { name: tool, arguments: args }, options),
  }
}

export function serversFile(mcpServers, beside = {}) {
  return join(tempDir({ 'servers.json': JSON.stringify({ mcpServers, ...beside }) }), 'servers.json')
}

/** An entry for the mock server. */
export const mock = (mode = 'plain', rest = {}) => ({ command: process.execPath, args: [MOCK, mode], ...rest })

/** The script of a real server from npm. */
export async function realServer(name: 'everything' | 'filesystem') {
  return join(await ensureFixture('mcp-servers'), `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`)
}
