import { fileURLToPath } from 'node:url'
import { type RunOptions, run } from '../harness/process.js'

export const WINNOW_BIN = fileURLToPath(new URL('../../dist/winnow.js', import.meta.url))

/** Runs the built `winnow` command. `env` adds to the test's own environment. */
export function winnow(args: string[], options: RunOptions = {}) {
  return run(process.execPath, [WINNOW_BIN, ...args], { ...options, env: { ...process.env, ...options.env } })
}
