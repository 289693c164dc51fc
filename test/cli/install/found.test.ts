import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { run } from '../../harness/process.js'
import { WINNOW_BIN } from '../../support/cli.js'
import { tempDir } from '../../support/files.js'

/** A machine with these files in its home, whose `bin` is all of PATH. */
function machine(files) {
  const home = tempDir(files)
  const env = { HOME: home, USERPROFILE: home, PATH: join(home, 'bin'), WINNOW_HOME: join(home, 'winnow') }
  const winnow = (args, input = '') => run(process.execPath, [WINNOW_BIN, ...args], { env, input })
  const installed = async () => JSON.parse((await winnow(['status', '--json'])).stdout).hosts.map(({ host }) => host)
  return { home, winnow, installed }
}

test('with no host, install shows what it found and changes only what is agreed to', async () => {
  const { winnow, installed } = machine({ '.claude/.keep': '', 'bin/codex': '', '.cursor/.keep': '' })
  const { stdout } = await winnow(['install'])
  expect(stdout).toMatch(/claude +Claude Code +not installed +shorter.*\ncodex .*\ncursor .*Nothing was changed/s)
  await winnow(['install', '--dry-run'], 'y\n')
  expect(await installed()).toEqual([])
  await winnow(['install'], 'no\r\n Y \r\n')
  expect(await installed()).toEqual(['codex'])
  await winnow(['install', '--yes'])
  expect(await installed()).toEqual(['claude', 'codex', 'cursor'])
})

test('a host whose settings are broken does not stop the others', async () => {
  const { winnow, installed } = machine({ '.claude/settings.json': '{', '.gemini/.keep': '' })
  expect(await winnow(['install', '-y'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('settings.json'),
  })
  expect(await installed()).toEqual(['gemini'])
})

test('with no agent on the machine, it names the hosts', async () => {
  expect(await machine({}).winnow(['install'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('claude'),
  })
})

test('status and doctor say when each host last called, and doctor which mode Codex is in', async () => {
  const { home, winnow } = machine({ '.claude/.keep': '', '.codex/.keep': '' })
  await winnow(['install', '-y'])
  await winnow(['hook', 'claude'], '{}')
  utimesSync(join(home, 'winnow/called/claude'), 0, Date.now() / 1000 - 7300)
  const lines = /Claude Code last called Winnow 2 hours ago\n.*Codex has not called Winnow yet/
  expect((await winnow(['status'])).stdout).toMatch(lines)
  const { stdout } = await winnow(['doctor'])
  expect(stdout).toMatch(lines)
  expect(stdout).toContain('winnow install codex --direct-shell')
  await winnow(['install', 'codex', '--direct-shell'])
  expect((await winnow(['doctor'])).stdout).toContain('Codex calls the shell directly')
})
