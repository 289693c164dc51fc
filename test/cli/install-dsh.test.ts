import { join } from 'node:path'
import { expect, it } from 'vitest'
import { run } from '../harness/process.js'
import { WINNOW_BIN, winnow } from '../support/cli.js'
import { play, testDsh } from '../support/dsh.js'
import { tempDir } from '../support/files.js'

it('installs into the real DSH, twice over, and uninstalls', async () => {
  const dsh = await testDsh({ winnow: false })
  // The tarball goes into Winnow's home, whose path has a space on macOS.
  const env = { ...dsh.installEnv, WINNOW_HOME: join(tempDir(), 'Application Support') }
  const cli = (...args) => run(process.execPath, [WINNOW_BIN, ...args], { env })
  const hasRecall = async () => JSON.stringify((await play(dsh, {})).agentRequests[0].body.tools).includes('"recall"')

  expect((await cli('install', 'dsh', '--dry-run')).stdout).toContain('Would run: dsh plugin --profile web add')
  expect((await cli('uninstall', 'dsh')).stdout).toContain('Nothing to do')
  expect(await cli('install', 'dsh')).toMatchObject({ exitCode: 0, stderr: '' })
  expect(await cli('install', 'dsh', '--profile', 'headless')).toMatchObject({ exitCode: 0, stderr: '' })
  expect(await hasRecall()).toBe(true)

  const removed = await cli('uninstall', 'dsh')
  expect(removed.stdout).toMatch(/--profile headless remove[\s\S]*--profile web remove/)
  expect(await hasRecall()).toBe(false)
})

it('says what is missing', async () => {
  const folder = tempDir({ 'winnow.tgz': '' })
  const noDsh = await winnow(['install', 'dsh', '--from', 'winnow.tgz'], {
    cwd: folder,
    env: { PATH: folder, DSH_HOME: folder },
  })
  expect(noDsh).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('dsh is not on PATH') })
  expect((await winnow(['install', 'dsh', '--from', folder])).stderr).toContain('is not a tarball')
  expect((await winnow(['install', 'vim'])).stderr).toContain('"vim" is not a host')
})
