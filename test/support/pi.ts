// Runs the real Pi on a scripted model, with Winnow's tarball installed by `pi install`.
import { spawn } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { ROOT } from '../../scripts/paths.js'
import { ensureFixture, toolchain } from '../harness/fixtures.js'
import { startModel } from '../harness/model.js'
import { run, runOk } from '../harness/process.js'
import { packedTarball } from '../harness/tarball.js'
import { tempDir, writeTree } from './files.js'

export const isSummary = ({ body }) => !body.tools
export const toolNames = ({ body }) => body.tools.map((tool) => tool.function.name)
export const resultsOf = ({ body }) => body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content)

/** The tarball unpacked, with its one dependency beside it and no copy of Pi in reach. */
export async function unpackWinnow() {
  const folder = tempDir({ 'with space/node_modules/.keep': '' })
  await runOk('tar', ['-xzf', await packedTarball()], { cwd: join(folder, 'with space') })
  symlinkSync(join(ROOT, 'node_modules/rregex'), join(folder, 'with space/node_modules/rregex'))
  return join(folder, 'with space/package')
}

/** A scratch home and project. `settings` go into Pi's settings.json. */
export async function piHome(files = {}, settings = {}, cwd = tempDir(files)) {
  const [fixture, { node, path }] = await Promise.all([ensureFixture('pi'), toolchain()])
  const cli = join(fixture, 'node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js')
  const home = tempDir({ '.pi/agent/settings.json': JSON.stringify(settings), 'tmp/.keep': '' })
  const base = {
    HOME: home,
    PATH: path,
    TMPDIR: join(home, 'tmp'),
    WINNOW_HOME: join(home, 'winnow'),
    PI_OFFLINE: '1',
    PI_SKIP_VERSION_CHECK: '1',
    PI_TELEMETRY: '0',
  }

  /** Each step answers one request of the agent. A request for a summary uses up none. */
  async function withModel(steps, use) {
    const queue = [...steps]
    const next = (request) => {
      const step = isSummary(request) ? { text: 'A summary.' } : (queue.shift() ?? { text: 'done' })
      return typeof step === 'function' ? step(request) : step
    }
    const model = await startModel(Array(200).fill(next))
    const models = [{ id: 'm', contextWindow: 64_000, maxTokens: 2000 }]
    const fake = { baseUrl: `${model.url}/v1`, api: 'openai-completions', apiKey: 'dummy', models }
    writeTree(home, { '.pi/agent/models.json': JSON.stringify({ providers: { fake } }) })
    try {
      const result = await use([cli, '--provider', 'fake', '--model', 'm'])
      if (model.errors.length > 0) throw model.errors[0]
      return { ...result, all: model.requests, requests: model.requests.filter((request) => !isSummary(request)) }
    } finally {
      model.close()
    }
  }

  return {
    home,
    cwd,
    env: base,
    command: (args) => runOk(node, [cli, ...args], { cwd, env: base }),

    /** One run in print mode. */
    play: (args, steps = [], env = {}) =>
      withModel(steps, async (start) => {
        const result = await run(node, [...start, '-p', ...args], { cwd, env: { ...base, ...env }, timeoutMs: 90_000 })
        if (result.exitCode !== 0) throw new Error(`Pi ended with ${result.exitCode}:\n${result.stderr}`)
        return result
      }),

    /** One prompt in RPC mode, which has an interface. `events` is all that Pi sent to it. */
    playWithInterface: (message, steps) =>
      withModel(steps, async (start) => {
        const child = spawn(node, [...start, '--mode', 'rpc'], { cwd, env: base, timeout: 90_000 })
        child.stdin.write(`${JSON.stringify({ type: 'prompt', message })}\n`)
        const events = []
        for await (const line of createInterface({ input: child.stdout })) {
          events.push(JSON.parse(line))
          if (events.at(-1).type === 'agent_settled') child.stdin.end()
        }
        return { events }
      }),
  }
}
