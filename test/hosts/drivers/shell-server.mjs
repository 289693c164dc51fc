// An MCP server that runs a command or reads a file. It serves if it is started with `serve`.
import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { McpServer } from '@modelcontextprotocol/server'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import * as z from 'zod'

export const TOOLS = {
  run({ command }, cwd) {
    const { stdout, status } = spawnSync('sh', ['-c', command], { cwd, encoding: 'utf8' })
    return { content: [{ type: 'text', text: stdout }], isError: status !== 0 }
  },
  read_file: ({ path }, cwd) => ({ content: [{ type: 'text', text: readFileSync(resolve(cwd, path), 'utf8') }] }),
}

if (process.argv[2] === 'serve') {
  const server = new McpServer({ name: 'shell', version: '1.0.0' })
  for (const [name, tool] of Object.entries(TOOLS)) {
    server.registerTool(name, { inputSchema: z.looseObject({}) }, (args) => tool(args, process.cwd()))
  }
  await server.connect(new StdioServerTransport())
}
