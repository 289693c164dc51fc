// A scratch home, a project, a clean environment and a model for one client.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ensureFixture, toolchain } from '../../test/harness/fixtures.js'
import { runOk } from '../../test/harness/process.js'
import { ROOT } from '../paths.js'
import { type Model, startModel } from './model.js'

export const RULE = 'Never push to main'
export const ERROR = 'ERROR payment-worker: row 48213 violates constraint fk_account'
/** `sh log.sh LINES CODE` prints a log with `ERROR` in its middle. */
const LOG_SCRIPT = `seq 1 $1 | sed "s/.*/INFO handled request id=& in 3ms/; $(($1 / 2))s/.*/${ERROR}/"; exit $2\n`
const TIMEOUT_MS = 120_000

export interface Scene {
  model: Model
  /** The `node_modules` that holds the clients. */
  modules: string
  node: string
  /** Writes a file under the scratch home. */
  write(path: string, content: string | object): void
  read(path: string): string
  inProject(path: string): boolean
  /** Runs a program that must succeed, in the project. */
  run(words: string[], env?: NodeJS.ProcessEnv): Promise<string>
  winnow(...args: string[]): Promise<string>
}

/** Reports one fact, or throws with what was seen in its place. */
export function confirm(fact: string, holds: boolean | undefined, seen: unknown = ''): void {
  if (!holds) throw new Error(`${fact}\n${String(seen).slice(-3000)}`)
  console.log(`  ok: ${fact}`)
}

/** The command in the last line of condensed output. */
export function recallCommandIn(result = ''): string {
  return /^\[winnow\] full output.*?: (.*)$/m.exec(result)?.[1] ?? 'false'
}

/** A copy in a path with a space, and not on PATH. */
function copyWinnow(folder: string): string {
  for (const entry of ['dist', 'package.json']) cpSync(join(ROOT, entry), join(folder, entry), { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'))
  return join(folder, 'dist/winnow.js')
}

export async function withScene(name: string, use: (scene: Scene) => Promise<void>): Promise<void> {
  const [fixture, { node }, model] = await Promise.all([ensureFixture('clients'), toolchain(), startModel()])
  // Not under /tmp, which Codex's sandbox leaves writable.
  const home = mkdtempSync(`/var/tmp/winnow-${name}-`)
  const cwd = join(home, 'project')
  const clean = { HOME: home, TMPDIR: join(home, 'tmp'), PATH: `${dirname(node)}:/usr/bin:/bin`, DO_NOT_TRACK: '1' }
  const script = copyWinnow(join(home, 'my tools'))
  const scene: Scene = {
    model,
    modules: join(fixture, 'node_modules'),
    node,
    write(path, content) {
      mkdirSync(dirname(join(home, path)), { recursive: true })
      writeFileSync(join(home, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2))
    },
    read: (path) => readFileSync(join(home, path), 'utf8'),
    inProject: (path) => existsSync(join(cwd, path)),
    run: ([program, ...args], env) => runOk(program!, args, { cwd, env: { ...clean, ...env }, timeoutMs: TIMEOUT_MS }),
    winnow: (...args) => scene.run([process.execPath, script, ...args]),
  }
  try {
    scene.write('tmp/.keep', '')
    scene.write('project/log.sh', LOG_SCRIPT)
    await use(scene)
  } finally {
    model.close()
    rmSync(home, { recursive: true, force: true })
  }
}
