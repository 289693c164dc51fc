import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { ensureFixture } from '../../test/harness/fixtures.js'
import { runOk } from '../../test/harness/process.js'

const DATE = '2026-01-15T12:00:00Z'
const NAME = 'Benchmark'
const EMAIL = 'benchmark@example.invalid'

/** Gives the same commits on every run, whatever the user's own Git settings. */
export const GIT_ENV = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: NAME,
  GIT_AUTHOR_EMAIL: EMAIL,
  GIT_AUTHOR_DATE: DATE,
  GIT_COMMITTER_NAME: NAME,
  GIT_COMMITTER_EMAIL: EMAIL,
  GIT_COMMITTER_DATE: DATE,
}

export async function commit(repo: string, message: string): Promise<void> {
  const options = { cwd: repo, env: { PATH: process.env.PATH, ...GIT_ENV } }
  await runOk('git', ['init', '--quiet', '--initial-branch=main'], options)
  await runOk('git', ['add', '--all'], options)
  await runOk('git', ['commit', '--quiet', '--message', message], options)
}

/** Copies code without the dependencies that are installed inside it. */
export function copyCode(from: string, to: string): void {
  cpSync(from, to, { recursive: true, dereference: true, filter: (path) => basename(path) !== 'node_modules' })
}

export function replaceIn(file: string, before: string, after: string): void {
  const text = readFileSync(file, 'utf8')
  if (!text.includes(before)) throw new Error(`${file} does not hold ${before}`)
  writeFileSync(file, text.replace(before, after))
}

/** Lets everything under `scratch` import the benchmark's packages, and returns their folder. */
export async function linkPackages(scratch: string): Promise<string> {
  const modules = join(await ensureFixture('e2e'), 'node_modules')
  symlinkSync(modules, join(scratch, 'node_modules'), 'junction')
  return modules
}
