import { Console } from 'node:console'
import { randomUUID } from 'node:crypto'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import type { Runtime } from '../../conversation/runtime.js'
import type { Gateway } from '../../gateway/gateway.js'
import { readOnly } from '../../gateway/tool.js'
import { estimateTokens } from '../../tokens/estimate.js'
import { findTool } from '../../tools/find.js'
import { grepTool } from '../../tools/grep.js'
import { lsTool } from '../../tools/ls.js'
import { recallTool } from '../../tools/recall.js'
import type { Files } from './files.js'
import { createServer, type ServerSpec } from './server.js'
import { ClientTransport } from './stdio.js'

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
/** How long the process may outlive its client. The SDK's client sends SIGKILL after four seconds. */
const EXIT_MS = 3000

export interface Served {
  files: Files
  /** The root, as the user named it. */
  place: string
  gateway: Gateway | undefined
}

/** Decided once: a change to the tool list would cost the client its cached prefix. */
function specOf(runtime: Runtime, { files, place, gateway }: Served): ServerSpec {
  const searches = runtime.enabled('search')
  const fileTools = searches ? [grepTool, findTool, lsTool].map((make) => make(files.workspace, { runtime })) : []
  const tools = [...[...fileTools, recallTool(runtime)].map(readOnly), ...(gateway?.tools ?? [])]
  const instructions = searches
    ? `grep, find and ls see only ${place}, and never secrets such as .env files and keys.`
    : undefined
  const conversation = `mcp-${randomUUID()}`

  function onListed(client: string): void {
    const { count } = runtime.conversation(conversation)
    count.schemas(tools.map(({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema })))
    if (instructions) count.prefix('search', { before: 0, after: estimateTokens(instructions) })
    void gateway?.recordSaving(conversation, client)
  }

  return { tools, instructions, conversation, onListed }
}

/** Serves on stdin and stdout until the client leaves or a signal comes, then ends all that was started. */
export async function serve(runtime: Runtime, served: Served): Promise<void> {
  // The SDK logs with `console.debug`, and stdout belongs to the protocol.
  globalThis.console = new Console(process.stderr)
  process.stderr.on('error', () => {}) // A client may close the log, and still expects answers.
  const spec = specOf(runtime, served)
  const transport = new ClientTransport()
  const onerror = (error: Error): void => runtime.warn('a message from the client could not be handled', error)
  const connection = serveStdio(() => createServer(spec), { transport, onerror })

  await new Promise<unknown>((resolve) => {
    const { onclose } = transport
    transport.onclose = () => resolve(onclose?.())
    for (const signal of STOP_SIGNALS) process.on(signal, resolve)
  })
  setTimeout(() => process.exit(), EXIT_MS).unref()
  await connection.close()
  process.stdin.destroy()
  await Promise.all([served.files.close(), served.gateway?.close()])
}
