// The SDK's low-level `Server` is used because the tools check their own arguments, and forgive what models get wrong.

import {
  CLIENT_INFO_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server'
import { winnowVersion } from '../../base/package.js'
import { errorMessage } from '../../base/text.js'
import { type McpCall, type McpTool, textResult } from '../../gateway/tool.js'
import { sealed } from './stdio.js'

export interface ServerSpec {
  tools: McpTool[]
  instructions: string | undefined
  conversation: string
  /** Called whenever the tools are listed, with the name that the client gave for itself. */
  onListed(client: string): void
}

function progressOf({ mcpReq }: ServerContext): McpCall['onProgress'] {
  const progressToken = mcpReq._meta?.progressToken
  if (progressToken === undefined) return undefined
  return (progress) => {
    // It fails only if the client has gone.
    mcpReq.notify({ method: 'notifications/progress', params: { ...progress, progressToken } }).catch(() => {})
  }
}

export function createServer({ tools, instructions, conversation, onListed }: ServerSpec): Server {
  const server = new Server({ name: 'winnow', version: winnowVersion() }, { capabilities: { tools: {} }, instructions })

  server.setRequestHandler('tools/list', (_request, { mcpReq }) => {
    const client = Object(mcpReq.envelope)[CLIENT_INFO_META_KEY] ?? server.getClientVersion()
    onListed(client?.name ?? '')
    return { tools: tools.map(({ run: _run, ...declared }) => declared as Tool) }
  })

  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const tool = tools.find(({ name }) => name === params.name)
    if (!tool) {
      const names = tools.map(({ name }) => name).join(', ')
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool "${params.name}". The tools are ${names}.`)
    }
    try {
      const call = { conversation, signal: context.mcpReq.signal, onProgress: progressOf(context) }
      return sealed(server.projectCallToolResult(await tool.run(params.arguments ?? {}, call), undefined))
    } catch (error) {
      return { ...textResult(errorMessage(error)), isError: true }
    }
  })

  return server
}
