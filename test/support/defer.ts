import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ensureFixture } from '../harness/fixtures.js'

/** The patch row that connects the MCP project's reference server, from npm, under `serverName`. */
export async function everythingServer(serverName = 'everything') {
  const script = join(
    await ensureFixture('mcp-servers'),
    'node_modules/@modelcontextprotocol/server-everything/dist/index.js',
  )
  return mcpServer(serverName, [script, 'stdio'])
}

export function mcpServer(serverName: string, args: string[]) {
  const config = { transport: 'stdio', serverName, command: process.execPath, args }
  return { insert: [{ id: `mcp-${serverName}`, name: '@deepseek-ai/dsh-mcp-client', config }] }
}

/** A test plugin. `body` has `ctx`, and `tool(name, run, extra)` to register a tool that returns text. */
export function plugin(body: string) {
  return `export const inject = ['tools', 'systemPrompt']
    export async function apply(ctx) {
      const tool = (name, execute, extra) => ctx.tools.register({
        name, execute: async (...args) => execute(...args), description: 'A test tool.', parameters: { type: 'object', properties: {} },
        output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }, ...extra })
      ${body}
    }`
}

export const search = (query: string) => ({ tool: 'tool_search', args: { query } })
export const call = (name: string, args = {}) => ({ tool: 'tool_call', args: { name, arguments: args } })
export const prefixOf = ({ body }) => JSON.stringify([body.messages[0], body.tools])
export const declaredIn = ({ body }) => body.tools.map((tool) => tool.function.name)
export const systemOf = ({ body }) => body.messages[0].content
/** What Winnow appended to the history about tools. */
export const noticesIn = ({ body }) =>
  body.messages
    .filter(({ role, content }) => role === 'user' && /^\[winnow\] (Newly|Tools that)/.test(content))
    .map(({ content }) => content)

export function configure(dsh, settings: object) {
  writeFileSync(join(dsh.winnowHome, 'config.json'), JSON.stringify(settings))
}
