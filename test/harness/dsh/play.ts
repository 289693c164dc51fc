import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { transformSync } from 'esbuild'
import { type ModelRequest, type ScriptedModel, type Step, startModel } from '../model.js'
import { run } from '../process.js'
import type { DriverConfig, DriverReport } from './driver.js'
import { commandOf, type Dsh } from './installation.js'
import { WHEEL_PRELOAD } from './releases.js'

export interface HostSetup {
  steps?: Step[]
  env?: NodeJS.ProcessEnv
  /** Extra patch rows, such as `{ id: 'winnow', config }`. */
  patch?: object[]
  /** Extra plugins, as ES module source by id. They may import host packages. */
  plugins?: Record<string, string>
}

export interface Scenario extends HostSetup, Partial<Omit<DriverConfig, 'reportPath'>> {
  /** Return a failed run instead of throwing. */
  mayFail?: boolean
  timeoutMs?: number
}

export interface Played extends DriverReport {
  exitCode: number | null
  stdout: string
  stderr: string
  /** Every request, titles and summaries included. */
  requests: ModelRequest[]
  agentRequests: ModelRequest[]
  /** What the model received for each call made in this run, in order. */
  results: string[]
}

/** The patch row that gives the model a small context window, to force compaction. */
export function contextWindow(tokens: number): object {
  // The default models of 0.1 and 0.2. The latter takes the longest reply off the window.
  const models = [
    { id: 'deepseek-v4-flash', contextWindow: tokens },
    { id: 'deepseek-flash', contextWindow: tokens, maxTokens: 1000 },
  ]
  return { id: 'llm-deepseek', config: { models } }
}

/** 0.2 attaches the log and the list of plugins to its requests. */
const NO_UPLOADS = ['session-log-deepseek', 'plugin-package-inventory-deepseek'].map((id) => ({
  id,
  config: { enabled: false },
}))

/** Scenarios say `code` for Code Mode, as a preset or in `DSH_TOOLS_MODE`. 0.2 calls it `ptc`. */
function modeName(dsh: Dsh, name: string | undefined): string | undefined {
  return name === 'code' && dsh.release !== '0.1' ? 'ptc' : name
}

function launchOf(dsh: Dsh, setup: HostSetup, model: ScriptedModel, extraRows: object[] = []) {
  const pluginRows = Object.entries(setup.plugins ?? {}).map(([id, source]) => {
    writeFileSync(join(dsh.profileDir, `${id}.mjs`), source)
    return { insert: [{ id, name: `./${id}.mjs` }] }
  })
  const overlay = join(dsh.profileDir, 'overlay.json')
  const quiet = dsh.release === '0.1' ? [] : NO_UPLOADS
  writeFileSync(overlay, JSON.stringify([...quiet, ...(setup.patch ?? []), ...pluginRows, ...extraRows]))
  const appArgs = dsh.profile === 'web' ? ['--no-open', '--port', String(dsh.port)] : []
  return {
    command: commandOf(dsh, ['--profile', dsh.profile, '--patch', overlay, ...appArgs]),
    env: {
      ...dsh.env,
      DEEPSEEK_BASE_URL: model.url,
      DEEPSEEK_SEARCH_BASE_URL: model.url,
      ...setup.env,
      DSH_TOOLS_MODE: modeName(dsh, setup.env?.DSH_TOOLS_MODE),
    },
  }
}

/** Other providers and the telemetry exporter, which no scenario uses. Loading them takes a third of a start. */
const UNUSED_ROWS = ['llm-pi-ai', 'session-telemetry-otel']

function driverRows(dsh: Dsh, config: DriverConfig): object[] {
  const source = readFileSync(new URL('./driver.ts', import.meta.url), 'utf8')
  writeFileSync(join(dsh.profileDir, 'driver.mjs'), transformSync(source, { loader: 'ts' }).code)
  const replaced = dsh.profile === 'web' ? [] : ['headless-runner', 'headless-startup']
  return [
    ...[...replaced, ...UNUSED_ROWS].map((id) => ({ id, disabled: true })),
    { insert: [{ id: 'driver', name: './driver.mjs', config }] },
  ]
}

function resultsOf(requests: ModelRequest[]): string[] {
  const resumed = new Set(requests[0]?.body.messages.map((message) => message.tool_call_id))
  const results = new Map<string, string>()
  for (const { tool_call_id: id, content } of requests.flatMap(({ body }) => body.messages)) {
    if (id && !resumed.has(id) && !results.has(id)) results.set(id, content ?? '')
  }
  return [...results.values()]
}

/** Starts the host, plays one scripted conversation, and waits for the host to exit. */
export async function play(dsh: Dsh, scenario: Scenario): Promise<Played> {
  const { turns = ['go'], preset, approval, resume, forkOf, timeoutMs = 170_000 } = scenario
  const reportPath = join(dsh.profileDir, 'report.json')
  rmSync(reportPath, { force: true })
  const model = await startModel(scenario.steps ?? [])
  try {
    const rows = driverRows(dsh, { turns, preset: modeName(dsh, preset), approval, resume, forkOf, reportPath })
    const { command, env } = launchOf(dsh, scenario, model, rows)
    const { exitCode, stdout, stderr } = await run(...command, { cwd: dsh.cwd, env, timeoutMs })
    const report: DriverReport = existsSync(reportPath) ? JSON.parse(readFileSync(reportPath, 'utf8')) : {}
    if (model.errors.length > 0) throw model.errors[0]
    if (exitCode !== 0 && !scenario.mayFail) {
      throw new Error(`DSH ended with ${exitCode}: ${report.error ?? ''}\n${stdout}${stderr}`)
    }
    const { requests } = model
    const agentRequests = requests.filter(({ kind }) => kind === 'agent')
    return { ...report, exitCode, stdout, stderr, requests, agentRequests, results: resultsOf(requests) }
  } finally {
    model.close()
  }
}

export interface Served {
  url: string
  /** The address that the host printed. In 0.2 it holds the token that logs a browser in. */
  entrance: string
  /** The `cookie` header of a user who has logged in. Empty in 0.1, which has no login. */
  cookie: string
  requests: ModelRequest[]
  stop(): Promise<void>
}

/** Starts `dsh web` with no driver, for a browser to use. */
export async function serve(dsh: Dsh, setup: HostSetup): Promise<Served> {
  const model = await startModel(setup.steps ?? [])
  const preload = dsh.release === '0.1' ? {} : WHEEL_PRELOAD
  const { command, env } = launchOf(dsh, { ...setup, env: { ...preload, ...setup.env } }, model)
  const child = spawn(...command, { cwd: dsh.cwd, env, stdio: ['ignore', 'pipe', 'pipe'] })
  const closed = once(child, 'close').finally(() => model.close())
  let output = ''
  const entrance = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk
        const found = /http:\/\/127\.0\.0\.1:\d+\S*(?=\s)/.exec(output)
        if (found) resolve(found[0])
      })
    }
    closed.then(() => reject(new Error(`dsh web ended:\n${output}`)), reject)
  })
  const stop = async (): Promise<void> => {
    child.kill('SIGKILL')
    await closed
  }
  const login = await fetch(entrance, { redirect: 'manual' })
  const cookie = login.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ')
  return { url: new URL(entrance).origin, entrance, cookie, requests: model.requests, stop }
}
