// The SDK's own stdio transport signals only the process that it started, which is often `npx` or a shell, and does not
// say how that ended. This one gives each server a process group, and ends the group.
import { type ChildProcess, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client'
import { DEFAULT_INHERITED_ENV_VARS } from '@modelcontextprotocol/client/stdio'
import spawn from 'cross-spawn'
import { errorMessage } from '../base/text.js'
import type { Program } from './entry.js'
import { lineSplitter } from './lines.js'
import { exactJson } from './numbers.js'
import { Replies } from './replies.js'
import { waitAtMost } from './wait.js'

/** How long a server has to end after its stdin closes, and again after SIGTERM. */
const GRACE_MS = 800
/** How long the last output of a server that has ended may take to arrive. */
const DRAIN_MS = 200
/** What a program needs to find its way. The rest of Winnow's environment may hold other servers' keys. */
const INHERITED =
  /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|LANG|LC_\w+|TZ|TMP(DIR)?|XDG_\w+|(WAYLAND_)?DISPLAY|npm_config_registry|WINNOW_\w+)$/i

function inherited(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const passes = (name: string): boolean =>
    DEFAULT_INHERITED_ENV_VARS.includes(name.toUpperCase()) || INHERITED.test(name)
  const spelled = (name: string): string => (process.platform === 'win32' ? name.toUpperCase() : name)
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (passes(name) ? [[spelled(name), value]] : [])),
  )
}

function whyNotStarted({ command, cwd }: Program, { code }: NodeJS.ErrnoException): string {
  if (!existsSync(cwd)) return `its folder ${cwd} does not exist`
  if (code !== 'ENOENT') return `its command could not be run (${code})`
  if (/\s/.test(command)) return 'its command was not found. Put only the program in "command", and the rest in "args"'
  return `${command} was not found`
}

export class ChildTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  /** Why the server is gone, once it is. */
  ending: string | undefined
  private child: ChildProcess | undefined
  private ended: Promise<void> = Promise.resolve()
  private readonly split = lineSplitter()
  private readonly replies = new Replies()

  constructor(
    private readonly program: Program,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  async start(): Promise<void> {
    const { command, args, cwd, env } = this.program
    const child = spawn(command, args, {
      cwd,
      env: { ...inherited(this.env), ...env },
      stdio: ['pipe', 'pipe', 'inherit'],
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    this.child = child
    child.stdin?.on('error', () => {}) // The server has ended, and `watch` says how.
    child.stdout?.on('data', (chunk: Buffer) => this.read(chunk))
    child.stdout?.on('end', () => this.noteSilence())
    this.ended = this.watch(child)
    await once(child, 'spawn')
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.replies.sent(message)
    this.child?.stdin?.write(`${exactJson(message)}\n`)
  }

  async close(): Promise<void> {
    this.child?.stdin?.end()
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      await waitAtMost(this.ended, GRACE_MS)
      this.signal(signal)
    }
    await this.ended
  }

  private async watch(child: ChildProcess): Promise<void> {
    const kill = (): void => this.signal('SIGKILL')
    const drained = new Promise((resolve) => child.on('close', resolve))
    process.setMaxListeners(0).on('exit', kill)
    try {
      const [code, signal] = await once(child, 'exit')
      this.ending ??= signal ? `it was ended by ${signal}` : `it exited with code ${code}`
      // What the server started goes with it. Such a process may also be holding the pipe open.
      this.signal('SIGTERM')
      await waitAtMost(drained, DRAIN_MS)
    } catch (error) {
      this.ending = whyNotStarted(this.program, error as NodeJS.ErrnoException)
    }
    kill()
    process.off('exit', kill)
    child.stdout?.destroy()
    this.child = undefined
    this.onclose?.()
  }

  private signal(signal: NodeJS.Signals): void {
    const { pid, exitCode } = this.child ?? {}
    if (pid === undefined) return
    try {
      if (process.platform !== 'win32') process.kill(-pid, signal)
      else if (exitCode === null) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true })
    } catch {
      // The whole group has ended already.
    }
  }

  /** A server that has closed its output can answer nothing more. Mostly it is about to exit, which says more. */
  private async noteSilence(): Promise<void> {
    await waitAtMost(this.ended, GRACE_MS)
    this.ending ??= 'it closed its output'
    this.signal('SIGKILL')
  }

  private read(chunk: Buffer): void {
    let lines: string[] = []
    try {
      lines = this.split(chunk)
    } catch (error) {
      this.ending = `it sent ${errorMessage(error)}`
      this.signal('SIGKILL')
    }
    for (const message of lines.flatMap((line) => this.replies.read(line))) this.onmessage?.(message)
  }
}
