// Real hosts, SDKs and peers live in `test/fixtures/NAME`, each with its own lockfile, so that the root install stays light.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { ROOT } from '../../scripts/paths.js'
import { withLock } from './lock.js'
import { runOk } from './process.js'

export interface Toolchain {
  /** Node 24, which DSH, Pi and the cloud SDKs need. */
  node: string
  /** A `PATH` that starts with that Node and pnpm. */
  path: string
}

export async function toolchain(): Promise<Toolchain> {
  const modules = join(await ensureFixture('toolchain'), 'node_modules')
  return { node: join(modules, 'node/bin/node'), path: `${join(modules, '.bin')}${delimiter}${process.env.PATH}` }
}

async function install(folder: string, lockfile: string): Promise<void> {
  if (lockfile === 'package-lock.json') {
    // Not `npm ci`, which refuses a lockfile that lacks an optional binary for some other platform.
    await runOk('npm', ['install', '--no-save', '--no-audit', '--no-fund', '--loglevel=error'], { cwd: folder })
  } else {
    const env = { ...process.env, CI: 'true', PATH: (await toolchain()).path }
    await runOk('pnpm', ['install', '--frozen-lockfile'], { cwd: folder, env })
  }
}

/** Installs `test/fixtures/NAME` unless its lockfile is installed already, and returns the folder. */
export async function ensureFixture(name: string): Promise<string> {
  const folder = join(ROOT, 'test/fixtures', name)
  // DSH goes through pnpm, because npm's peer resolution for it runs for over ten minutes.
  const lockfile = existsSync(join(folder, 'pnpm-lock.yaml')) ? 'pnpm-lock.yaml' : 'package-lock.json'
  const digest = createHash('sha256')
    .update(readFileSync(join(folder, lockfile)))
    .digest('hex')
  const stamp = join(folder, 'node_modules', '.installed')
  await withLock(`fixture-${name}`, async () => {
    if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
    await install(folder, lockfile)
    writeFileSync(stamp, digest)
  })
  return folder
}
