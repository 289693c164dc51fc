import type { CallToolResult } from '@modelcontextprotocol/client'
import { errorMessage } from '../base/text.js'
import type { CatalogTool } from '../catalog/index.js'
import type { Runtime } from '../conversation/runtime.js'
import { Connection, type Dial, firstDial, isAnswer, nextDial } from './connection.js'
import type { ServerEntry } from './servers-file.js'
import type { McpCall } from './tool.js'
import { waitAtMost } from './wait.js'

/** How long searches wait for a server, counted from when it began to start or to list. Later ones do not wait again. */
const PATIENCE_MS = 8000
/** How long searches leave a server alone after it has failed. A call to it always tries again. */
const RETRY_AFTER_MS = 30_000

/** One server behind the gateway, through all its restarts. */
export class Upstream {
  /** The last list that it gave, which outlives its connection. Undefined until it has given one. */
  tools: CatalogTool[] | undefined
  instructions: string | undefined
  /** Why the last attempt to start it or to list its tools failed. */
  failure: { reason: string; at: number } | undefined
  private connection: Connection | undefined
  private updating: { done: Promise<void>; since: number } | undefined
  private stale = true
  private closed = false

  constructor(
    readonly entry: ServerEntry,
    private readonly runtime: Runtime,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** Starts it if it is not running, and lists its tools if they may have changed. Never rejects: see `failure`. */
  update(): Promise<void> {
    this.updating ??= {
      since: Date.now(),
      done: this.connectAndList().finally(() => {
        this.updating = undefined
      }),
    }
    return this.updating.done
  }

  /** Gives it a fair chance to have its tools in a search. A server that has merely died keeps its list as it was. */
  async catchUp(): Promise<void> {
    const retrying = this.failure !== undefined
    if (this.failure ? Date.now() - this.failure.at > RETRY_AFTER_MS : this.stale) void this.update()
    if (this.updating && !retrying) await waitAtMost(this.updating.done, this.updating.since + PATIENCE_MS - Date.now())
  }

  /** Makes it ready for a call. An unknown tool is looked for in a fresh list: not every server announces changes. */
  async prepare(ownName: string): Promise<void> {
    await this.connection?.checkSession()
    if (!this.updating && !this.tools?.some(({ name }) => name === ownName)) this.stale = true
    await this.update()
  }

  /** Sends the call once, whatever happens. Rejects with the server's own error, or with a message for the model. */
  async call(ownName: string, args: Record<string, unknown>, call: McpCall): Promise<CallToolResult> {
    call.signal?.throwIfAborted()
    const { connection, entry } = this
    const tool = this.tools?.find(({ name }) => name === ownName)
    if (!connection?.usable || !tool) {
      const reason = this.failure?.reason ?? 'it has just ended'
      throw new Error(`${ownName} was not run, because the server "${entry.name}" is unavailable: ${reason}.`)
    }
    const seconds = this.runtime.settings().mcp.callTimeoutSeconds
    try {
      return await connection.call(tool, args, call, seconds * 1000)
    } catch (cause) {
      if (isAnswer(cause) || call.signal?.aborted) throw cause
      const reason = connection.reason(cause, `mcp.callTimeoutSeconds (${seconds})`)
      const what = `The server "${entry.name}" failed during the call: ${reason}.`
      const next = connection.usable ? '' : ' The next call reconnects.'
      throw new Error(`${what} The call was not repeated, and may or may not have taken effect.${next}`, { cause })
    }
  }

  async close(): Promise<void> {
    this.closed = true
    await this.connection?.close()
  }

  private async connectAndList(): Promise<void> {
    const timeout = this.runtime.settings().mcp.startTimeoutSeconds * 1000
    try {
      const connection = this.connection?.usable
        ? this.connection
        : await this.connect(firstDial(this.entry.launch), timeout)
      if (this.stale) await this.list(connection, timeout)
      this.failure = undefined
    } catch (error) {
      this.failure = { reason: errorMessage(error), at: Date.now() }
      if (!this.closed) this.runtime.warn(`the server "${this.entry.name}" is unavailable: ${this.failure.reason}`)
    }
  }

  private async connect(dial: Dial, timeout: number): Promise<Connection> {
    if (this.closed) throw new Error('the gateway is closing')
    const connection = new Connection(dial, this.env, () => {
      this.stale = true
    })
    this.connection = connection
    this.stale = true
    try {
      await connection.open(timeout)
      this.instructions = connection.instructions
      return connection
    } catch (error) {
      const reason = connection.reason(error)
      await connection.close()
      const next = nextDial(dial, error)
      if (next) return this.connect(next, timeout)
      throw new Error(reason)
    }
  }

  private async list(connection: Connection, timeout: number): Promise<void> {
    // Cleared first, so that a change that is announced meanwhile is not lost.
    this.stale = false
    try {
      this.tools = await connection.listTools(timeout)
    } catch (error) {
      this.stale = true
      connection.noteFailure(error)
      throw new Error(`it did not list its tools (${connection.reason(error)})`)
    }
  }
}
