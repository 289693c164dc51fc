// The official MCP client, on the built `winnow mcp` as the gateway to a server that has a shell.
import { fileURLToPath } from 'node:url'
import { connect, serversFile, textOf } from '../../support/mcp/client.js'
import { because, recallByTool } from './common.js'
import { TOOLS } from './shell-server.mjs'

export const failure = /^Error: /
export const exceptions = {
  ...because("The protocol says nothing of the client's limits or of its context.", 'cap', 'repeat', 'noRecall'),
  ...because('A server cannot add a message.', 'pins', 'pinsAfterCompaction'),
  ...because('A server that starts is not told whether the conversation is a new one.', 'toolsAfterResume'),
}

const SERVER = fileURLToPath(new URL('./shell-server.mjs', import.meta.url))

export const shownFor = (result) => `${result.isError ? 'Error: ' : ''}${textOf(result)}`

export async function start({ cwd, home, stock }) {
  const servers = serversFile({ shell: { command: process.execPath, args: [SERVER, 'serve'], cwd } })
  const mcp = stock ? undefined : await connect(['--servers', servers], { cwd, env: { WINNOW_HOME: home } })
  const call = async (tool, args) => shownFor(stock ? TOOLS[tool](args, cwd) : await mcp.through(tool, args))
  return {
    run: (command) => call('run', { command }),
    read: (path) => call('read_file', { path }),
    recall: (result) => recallByTool(result, (args) => mcp.text('recall', args)),
    tools: async () => (await mcp.client.listTools(undefined, { cacheMode: 'bypass' })).tools,
    end: () => mcp?.client.close(),
  }
}
