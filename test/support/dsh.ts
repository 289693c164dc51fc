import { afterAll } from 'vitest'
import { type Dsh, type DshOptions, installDsh } from '../harness/dsh/installation.js'

export { contextWindow, play, serve } from '../harness/dsh/play.js'
export { lastResult } from '../harness/model.js'

export const PROFILES = ['headless', 'web'] as const

const installed: Dsh[] = []
afterAll(() => {
  for (const dsh of installed) dsh.dispose()
})

/** The real DSH with the packed tarball in it, removed when the test file ends. */
export async function testDsh(options: DshOptions = {}) {
  const dsh = await installDsh(options)
  installed.push(dsh)
  return dsh
}

export function bash(command: string) {
  return { tool: 'bash', args: { command, description: 'Run a command' } }
}
