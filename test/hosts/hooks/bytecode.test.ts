import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeEvent, hook, LOG, newHome } from '../../support/hooks.js'

test('bytecode is kept once, and replaced if it is damaged or from another build', async () => {
  const [env, event] = [newHome(), claudeEvent({ stdout: LOG })]
  const first = await hook('claude', event, env)
  const folder = join(env.WINNOW_HOME, 'cache')
  const file = join(folder, readdirSync(folder)[0])
  const saved = readFileSync(file, 'latin1')
  expect(await hook('claude', event, env)).toEqual(first)
  expect(readFileSync(file, 'latin1') === saved).toBe(true)

  const scribbled = saved.slice(0, 5000) + 'x'.repeat(5000) + saved.slice(10_000)
  for (const damaged of [scribbled, saved.slice(0, 5000), saved.replace('"build":"', '"build":"0')]) {
    writeFileSync(file, damaged, 'latin1')
    expect(await hook('claude', event, env)).toEqual(first)
    expect(readFileSync(file, 'latin1') === damaged).toBe(false)
  }
})

test('a hook answers although its bytecode cannot be kept', async () => {
  const env = newHome()
  await hook('claude', claudeEvent({ stdout: 'ok' }), env)
  writeFileSync(join(env.WINNOW_HOME, 'cache'), '')
  expect(await hook('claude', claudeEvent({ stdout: LOG }), env)).toHaveProperty('hookSpecificOutput')
})
