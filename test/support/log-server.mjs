// An MCP server with two tools, each of which returns the file that `path` names.
import { readFileSync } from 'node:fs'
import { McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import * as z from 'zod'

const server = new McpServer({ name: 'logs', version: '1.0.0' })
for (const name of ['fetch_log', 'read_file']) {
  server.registerTool(
    name,
    { description: 'Returns text.', inputSchema: z.object({ path: z.string() }) },
    ({ path }) => ({
      content: [{ type: 'text', text: readFileSync(path, 'utf8') }],
    }),
  )
}
await server.connect(new StdioServerTransport())
