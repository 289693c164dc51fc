// A scratch home, a project, a clean environment and a model for one client.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { ensureFixture, toolchain } from '../../test/harness/fixtures.js'
import { runOk } from '../../test/harness/process.js'
import { ROOT } from '../paths.js'
import { type Model, type ModelRequest, type Step, startModel } from './model.js'

export const RULE = 'Never push to main'
export const ERROR = 'ERROR payment-worker: row 48213 violates constraint fk_account'
/** `&` is the line's number. */
const MESSAGES = [
  'INFO handled request id=& in 3ms',
  'DEBUG cache miss for session id=& (cold)',
  'INFO GET /api/orders id=& status=200',
]
const LOG_EDITS = MESSAGES.map((message, at) => `${at + 1}~${MESSAGES.length}s|.*|${message}|`).join('; ')
/** `sh log.sh LINES CODE` prints a log with `ERROR` in its middle, and ends `$LINGER` seconds later. */
const LOG_SCRIPT = `seq 1 $1 | sed "${LOG_EDITS}; $(($1 / 2))s/.*/${ERROR}/"; sleep \${LINGER:-0}; exit $2\n`
/** The project's `code.ts` has this on each of its 200 lines. */
export const codeLine = (n: number): string =>
  `export const limit${n} = computeLimit(${(n * 7919) % 1000}, 'zone ${n}')`
export const CODE = `${Array.from({ length: 200 }, (_, at) => codeLine(at + 1)).join('\n')}\n`
/** An MCP server whose `fetch_log` returns the file that `path` names. */
export const LOG_SERVER = join(ROOT, 'test/support/log-server.mjs')
const TIMEOUT_MS = 300_000

export interface Scene {
  model: Model
  /** The `node_modules` that holds the clients. */
  modules: string
  node: string
  home: string
  project: string
  /** The folder of Winnow's copy. */
  copy: string
  /** Writes a file under the scratch home. */
  write(path: string, content: string | object): void
  read(path: string): string
  inProject(path: string): boolean
  /** Runs a program that must succeed, in the project. */
  run(words: string[], env?: NodeJS.ProcessEnv): Promise<string>
  /** Runs a program in the project for as long as `use` talks to it. */
  start<T>(words: string[], env: NodeJS.ProcessEnv, use: (running: Running) => Promise<T>): Promise<T>
  winnow(...args: string[]): Promise<string>
  /** Has the model take these steps while `client` runs. Resolves with the requests that it received meanwhile. */
  play(steps: Step[], client: () => Promise<unknown>): Promise<Played>
}

/** How to start a client on the scripted model. */
export interface Command {
  words: string[]
  env: NodeJS.ProcessEnv
}

export interface Running {
  /** Writes a line of JSON to its stdin. */
  send(message: object): void
  /** Reads its stdout up to the next line that matches. */
  until(pattern: RegExp): Promise<string>
  /** For a program that does not end with its input. */
  stop(): void
}

/** The last request, and all of them. */
export interface Played extends ModelRequest {
  requests: ModelRequest[]
}

/** A copy in a path with a space, and not on PATH. */
function copyWinnow(folder: string): void {
  for (const entry of ['dist', 'package.json']) cpSync(join(ROOT, entry), join(folder, entry), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'))
}

async function withProgram<T>(
  [program, ...args]: string[],
  options: { cwd: string; env: NodeJS.ProcessEnv },
  use: (running: Running) => Promise<T>,
): Promise<T> {
  const child = spawn(program!, args, { ...options, stdio: ['pipe', 'pipe', 'ignore'], timeout: TIMEOUT_MS })
  const ended = once(child, 'exit')
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  async function until(pattern: RegExp): Promise<string> {
    const { done, value } = await lines.next()
    if (done) throw new Error(`${program} ended before it printed ${pattern}.`)
    return pattern.test(value) ? value : until(pattern)
  }
  try {
    return await use({
      until,
      send: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
      stop: () => child.kill(),
    })
  } finally {
    child.stdin.end()
    await ended
  }
}

export async function withScene(name: string, use: (scene: Scene) => Promise<void>): Promise<void> {
  const [fixture, { node }, model] = await Promise.all([ensureFixture(fixtureOf(name)), toolchain(), startModel()])
  // Not under /tmp, which Codex's sandbox leaves writable.
  const home = mkdtempSync(`/var/tmp/winnow-${name}-`)
  const [project, copy] = [join(home, 'project'), join(home, 'my tools')]
  const clean = { HOME: home, TMPDIR: join(home, 'tmp'), PATH: `${dirname(node)}:/usr/bin:/bin`, DO_NOT_TRACK: '1' }
  const scene: Scene = {
    model,
    modules: join(fixture, 'node_modules'),
    node,
    home,
    project,
    copy,
    write(path, content) {
      mkdirSync(dirname(join(home, path)), { recursive: true })
      writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2))
    },
    read: (path) => readFileSync(join(home, path), 'utf8'),
    inProject: (path) => existsSync(join(project, path)),
    run: ([program, ...args], env) =>
      runOk(program!, args, { cwd: project, env: { ...clean, ...env }, timeoutMs: TIMEOUT_MS }),
    start: (words, env, use) => withProgram(words, { cwd: project, env: { ...clean, ...env } }, use),
    winnow: (...args) => scene.run([process.execPath, join(copy, 'dist/winnow.js'), ...args]),
    async play(steps, client) {
      model.steps.splice(0, Infinity, ...steps)
      await client()
      const requests = model.requests.splice(0)
      if (model.steps.length > 0) throw new Error(`The client ended with ${model.steps.length} steps to go.`)
      return { ...requests.at(-1)!, requests }
    },
  }
  try {
    copyWinnow(copy)
    scene.write('tmp/.keep', '')
    scene.write('project/log.sh', LOG_SCRIPT)
    scene.write('project/code.ts', CODE)
    scene.write('service.log', await scene.run(['sh', 'log.sh', '1200', '0']))
    await use(scene)
  } finally {
    model.close()
    rmSync(home, { recursive: true, force: true })
  }
}

/** The clients that CI runs have a fixture of their own, so that it need not install the others. */
export function fixtureOf(client: string): string {
  return /^(copilot|gemini)/.test(client) ? 'more-clients' : 'clients'
}
