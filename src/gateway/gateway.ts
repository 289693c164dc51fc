import { delimiter } from 'node:path'
import type { CallToolResult } from '@modelcontextprotocol/client'
import { schemaTokens } from '../catalog/index.js'
import type { Runtime } from '../conversation/runtime.js'
import { checkArguments, resolveToolCall, schemaForError, TOOL_CALL } from '../tools/tool-call.js'
import { TOOL_SEARCH, toolSearchTool } from '../tools/tool-search.js'
import type { Access } from './access.js'
import { catalogOf, type GatewayCatalog } from './catalog.js'
import { isAnswer } from './connection.js'
import { readLists } from './lists.js'
import { markNumbers, rounded } from './numbers.js'
import { errorResult, reviseResult, textOf } from './results.js'
import type { ServersFile } from './servers-file.js'
import { type McpCall, type McpTool, readOnly, textResult } from './tool.js'
import { Upstream } from './upstream.js'

/** The servers files of the gateways above this process. It stops a loop that goes through a wrapper script. */
const CHAIN_VARIABLE = 'WINNOW_GATEWAYS'
/** These clients would not have declared the servers' tools either, so no schema is saved. */
const DEFERS_TOOLS_ITSELF = /^(claude-code|codex|pi\b)/i

/** Starts the servers of a file, and offers their tools behind `tool_search` and `tool_call`. */
export class Gateway {
  readonly tools: McpTool[]
  /** Resolves once every server has started or failed. */
  readonly started: Promise<unknown>
  readonly upstreams: Upstream[]

  constructor(
    private readonly runtime: Runtime,
    readonly file: ServersFile,
    private readonly access: Access,
  ) {
    const chain = runtime.env[CHAIN_VARIABLE]?.split(delimiter) ?? []
    const link = encodeURIComponent(file.path)
    if (chain.includes(link)) throw new Error(`${file.path} starts a gateway for that same file. Remove that entry.`)
    const env = { ...runtime.env, [CHAIN_VARIABLE]: [...chain, link].join(delimiter) }
    for (const { name, reason } of file.broken) runtime.warn(`${file.path}: "${name}" is left out: ${reason}`)
    this.upstreams = file.servers.map((entry) => new Upstream(entry, runtime, env))
    this.started = Promise.all(this.upstreams.map((upstream) => upstream.update()))
    this.tools = [this.searchTool(), this.callTool()]
  }

  /** Throws if the lists in the settings cannot be read. */
  catalog(): GatewayCatalog {
    const { allowTools: allow, denyTools: deny } = readLists(this.runtime.home)
    return catalogOf(this.upstreams, this.file.broken, [{ allow, deny }, this.access, ...this.file.access])
  }

  /** Counts the schemas that `client` would have sent with every request. */
  async recordSaving(conversation: string, client: string): Promise<void> {
    if (DEFERS_TOOLS_ITSELF.test(client)) return
    await this.started
    try {
      const { deferred } = this.catalog()
      if (deferred.length === 0) return
      this.runtime.conversation(conversation).count.prefix('defer', { before: schemaTokens(deferred), after: 0 })
    } catch (error) {
      this.runtime.warn('the gateway refuses all calls', error)
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.upstreams.map((upstream) => upstream.close()))
  }

  /** The description names servers and not tools: those arrive when they do, and it must be the same at every start. */
  private searchTool(): McpTool {
    const servers = this.file.servers.map(({ id }) => id).join(', ')
    const about = servers && ` They come from these servers, whose names list their tools: ${servers}.`
    const tool = toolSearchTool(this.runtime, async () => {
      await this.catchUp()
      return this.catalog()
    })
    return readOnly({ ...tool, description: TOOL_SEARCH.description + about })
  }

  private callTool(): McpTool {
    const annotations = { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true }
    return { ...TOOL_CALL, annotations, run: (args, call) => this.call(args, call) }
  }

  private async catchUp(): Promise<void> {
    await Promise.all(this.upstreams.map((upstream) => upstream.catchUp()))
  }

  /** Readies the one server that `name` is for. A name without its server could be any server's. */
  private async prepare(name: string): Promise<void> {
    const short = name.replace(/^mcp__/, '')
    const named = this.upstreams.find(({ entry }) => short.startsWith(`${entry.id}__`))
    if (named) return named.prepare(short.slice(`${named.entry.id}__`.length))
    await this.catchUp()
    const owners = this.catalog().deferred.filter(({ ownName }) => ownName === name)
    if (owners.length === 1) await owners[0]?.upstream.prepare(name)
  }

  private async call(given: Record<string, unknown>, call: McpCall): Promise<CallToolResult> {
    const name = typeof given.name === 'string' ? given.name.trim() : ''
    if (name) await this.prepare(name)
    const catalog = this.catalog()
    if (catalog.withheld.some((tool) => tool.name === name || tool.name === `mcp__${name}`))
      throw new Error(`${name} was not run: the user's allow and deny lists forbid it.`)
    // Models also send the arguments as JSON text.
    const marked = typeof given.arguments === 'string' ? { ...given, arguments: markNumbers(given.arguments) } : given
    const { tool, arguments: args } = await resolveToolCall(this.runtime, marked, catalog)
    const plain = rounded(args)
    const problem = await checkArguments({ ...tool, inputSchema: rounded(tool.inputSchema) }, plain, catalog)
    if (problem) return { ...textResult(this.counted(problem, call)), isError: true }

    const result = await tool.upstream.call(tool.ownName, args, call).catch((error) => {
      if (isAnswer(error)) return errorResult(error)
      throw error
    })
    const conversation = this.runtime.conversation(call.conversation)
    const shown = await reviseResult(conversation, result, { tool: tool.name, args: plain, signal: call.signal })
    const schema = result.isError && schemaForError(textOf(result), tool, catalog)
    return schema
      ? { ...shown, content: [...shown.content, { type: 'text', text: this.counted(schema, call) }] }
      : shown
  }

  /** A schema that is sent after all is a cost of deferring it. */
  private counted(text: string, { conversation }: McpCall): string {
    return this.runtime.conversation(conversation).count.overhead('defer', text)
  }
}
