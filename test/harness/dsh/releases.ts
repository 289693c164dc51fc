// The two DSH releases that the tests run: the npm packages of 0.1, and the single executable of 0.2 from its wheel.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { CACHE, ROOT } from '../../../scripts/paths.js'
import { ensureFixture } from '../fixtures.js'
import { withLock } from '../lock.js'
import { runOk } from '../process.js'

export const RELEASES = ['0.1', '0.2'] as const
export type Release = (typeof RELEASES)[number]

function chosenRelease(): Release {
  const chosen = RELEASES.find((release) => release === (process.env.TEST_DSH || '0.1'))
  if (!chosen) throw new Error(`TEST_DSH must be ${RELEASES.join(' or ')}, not "${process.env.TEST_DSH}".`)
  return chosen
}

/** The release for every test and benchmark that names none. `TEST_DSH=0.2` changes it. */
export const DEFAULT_RELEASE = chosenRelease()

export interface Program {
  /** A script for Node in 0.1, an executable in 0.2. */
  bin: string
  /** Entries for `PATH`. One of them holds it under the name `dsh`. */
  path: string
}

const PYTHON = process.platform === 'win32' ? 'python' : 'python3'
const REQUIREMENTS = join(ROOT, 'test/fixtures/dsh-wheel/requirements.txt')
/** Code Mode starts the executable again inside bubblewrap, which hides `/tmp`. */
const WHEEL_CACHE = CACHE.startsWith('/tmp/') ? join(homedir(), '.cache/winnow-tests') : CACHE
const WHEEL = join(
  WHEEL_CACHE,
  `dsh-wheel-${createHash('sha256').update(readFileSync(REQUIREMENTS)).digest('hex').slice(0, 12)}`,
)

/** The wheel lacks 0.1's Landlock launcher, so on Linux its shell needs bubblewrap: on `PATH`, or here from `.ci/run`. */
const BUBBLEWRAP = join(CACHE, 'bubblewrap/bin')

/** The environment in which the wheel's web page starts, and in which it can resume a log of an older format. */
export const WHEEL_PRELOAD = {
  NODE_OPTIONS: `--require ${JSON.stringify(join(ROOT, 'test/fixtures/dsh-wheel/preload.cjs'))}`,
}

function works(program: string, args: string[]): boolean {
  const env = { ...process.env, PATH: `${BUBBLEWRAP}${delimiter}${process.env.PATH}` }
  return spawnSync(program, args, { env }).status === 0
}

/** Why 0.2 cannot run on this machine, if it cannot. */
export function wheelObstacle(): string | undefined {
  if (!existsSync(WHEEL) && !works(PYTHON, ['-c', 'import pip, sys; assert sys.version_info >= (3, 10)'])) {
    return `It comes as a wheel, which needs ${PYTHON} 3.10 or later, with pip, on PATH`
  }
  if (process.platform === 'linux' && !works('bwrap', ['--ro-bind', '/', '/', '--unshare-pid', 'true'])) {
    return 'Its sandbox needs bubblewrap on PATH, with the right to make namespaces'
  }
  return undefined
}

async function installWheel(): Promise<void> {
  const partial = `${WHEEL}.partial`
  rmSync(partial, { recursive: true, force: true })
  const flags = ['--quiet', '--no-deps', '--no-compile', '--only-binary=:all:', '--require-hashes']
  await runOk(PYTHON, ['-m', 'pip', 'install', ...flags, '--target', partial, '-r', REQUIREMENTS])
  // The wheel's own `dsh` is a Python script that only starts this executable.
  const runtime = 'deepseek_harness_runtime/runtime'
  const executable = readdirSync(join(partial, runtime)).find((name) => /runtime-\w+-(x|arm)64(\.exe)?$/.test(name))
  if (!executable) throw new Error(`The wheel has no executable in ${runtime}.`)
  mkdirSync(join(partial, 'path'))
  symlinkSync(join('..', runtime, executable), join(partial, 'path/dsh'))
  renameSync(partial, WHEEL)
}

/** Installs the release unless it is there already. */
export async function ensureRelease(release: Release): Promise<Program> {
  if (release === '0.1') {
    const modules = join(await ensureFixture('dsh'), 'node_modules')
    return { bin: join(modules, '@deepseek-ai/dsh/lib/bin.js'), path: join(modules, '.bin') }
  }
  await withLock('dsh-wheel', async () => existsSync(WHEEL) || installWheel())
  return { bin: join(WHEEL, 'path/dsh'), path: `${join(WHEEL, 'path')}${delimiter}${BUBBLEWRAP}` }
}
