import { afterAll } from 'vitest'
import { type Dsh, type DshOptions, installDsh } from '../harness/dsh/installation.js'
import { DEFAULT_RELEASE, wheelObstacle } from '../harness/dsh/releases.js'

export { upgraded } from '../harness/dsh/installation.js'
export { contextWindow, play, serve } from '../harness/dsh/play.js'
export { WHEEL_PRELOAD } from '../harness/dsh/releases.js'
export { lastResult } from '../harness/model.js'

export const PROFILES = ['headless', 'web'] as const

/** The release that `testDsh` installs unless it is told another. */
export const RELEASE = DEFAULT_RELEASE

/** Whether to skip the tests that need DSH 0.2, which is said in a line. CI never skips them. */
export function lacksWheel() {
  const obstacle = process.env.CI ? undefined : wheelObstacle()
  if (obstacle) process.stderr.write(`Skipping the tests on DSH 0.2. ${obstacle}.\n`)
  return obstacle !== undefined
}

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

/** The id of the newest background job: `bash-1` in 0.1, and random in 0.2. */
export function jobId({ body }) {
  return JSON.stringify(body.messages)
    .match(/(?<=background job )bash-\w+/g)
    .at(-1)
}

export function bash(command: string) {
  return { tool: 'bash', args: { command, description: 'Run a command' } }
}
