import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest'
import { openWorkspace } from '../../../src/index.js'
import { runOk } from '../../harness/process.js'
import { tempDir, writeTree } from '../../support/files.js'
import { cacheRipgrep, PLATFORM, plainShell, sandboxEnv } from '../../support/workspaces/sandbox.js'

const root = tempDir({ 'a.txt': 'needle\n' })
const total = async (workspace) => (await workspace.grep({ pattern: 'needle' })).total
const unavailable = (reason: RegExp) => ({ code: 'UNAVAILABLE', message: expect.stringMatching(reason) })

beforeEach(() => void vi.stubEnv('WINNOW_HOME', tempDir()))
afterEach(() => void vi.unstubAllEnvs())

function program(output: string) {
  const file = join(tempDir({ program: `#!/bin/sh\necho '${output}'\n` }), 'program')
  chmodSync(file, 0o755)
  return file
}

/** Points the real npm at a loopback registry whose ripgrep package holds `binary`. */
async function registryWith(binary: string) {
  const manifest = { name: `@vscode/ripgrep-${PLATFORM}`, version: '1.18.0' }
  const folder = tempDir({ 'package/package.json': JSON.stringify(manifest), 'package/bin/rg': '' })
  copyFileSync(binary, join(folder, 'package/bin/rg'))
  await runOk('tar', ['-czf', 'rg.tgz', 'package'], { cwd: folder })
  const requests: string[] = []
  const server = createServer(({ url }, response) => {
    requests.push(url)
    const version = { ...manifest, dist: { tarball: `${origin}/rg.tgz` } }
    response.end(
      url === '/rg.tgz'
        ? readFileSync(join(folder, 'rg.tgz'))
        : JSON.stringify({ ...manifest, versions: { '1.18.0': version } }),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const origin = `http://127.0.0.1:${server.address().port}`
  const settings = { registry: origin, cache: tempDir(), noproxy: '127.0.0.1', update_notifier: 'false' }
  for (const [key, value] of Object.entries(settings)) {
    vi.stubEnv(`NPM_CONFIG_${key.toUpperCase()}`, undefined)
    vi.stubEnv(`npm_config_${key}`, value)
  }
  return requests
}

it("fetches through the user's npm once, checks, caches and uploads, for all concurrent calls", async () => {
  const requests = await registryWith(rgPath)
  writeTree(process.env.WINNOW_HOME, { [`ripgrep/rg-1.18.0-${PLATFORM}`]: 'a damaged copy' })
  const env = sandboxEnv()
  const shell = plainShell(env)
  const workspace = await openWorkspace({ root, shell })
  expect(shell.commands).toEqual([])
  expect(await Promise.all([total(workspace), total(workspace), total(workspace)])).toEqual([1, 1, 1])
  expect(shell.commands.filter((command) => command.includes('uname'))).toHaveLength(1)
  expect(shell.uploads).toHaveLength(1)
  expect(readdirSync(join(env.HOME, '.winnow/bin'))).toEqual(['rg'])
  const digest = (file) => createHash('sha256').update(readFileSync(file)).digest('hex')
  expect(digest(join(env.HOME, '.winnow/bin/rg'))).toBe(digest(rgPath))

  const asked = requests.length
  expect(await total(await openWorkspace({ root, shell }))).toBe(1)
  expect(shell.uploads).toHaveLength(1)
  rmSync(join(env.HOME, '.winnow'), { recursive: true })
  expect(await total(workspace)).toBe(1)
  expect([shell.uploads.length, requests.length]).toEqual([2, asked])
})

it('refuses a package whose checksum differs', async () => {
  await registryWith(program('ripgrep 15.0.0'))
  const shell = plainShell(sandboxEnv())
  await expect(total(await openWorkspace({ root, shell }))).rejects.toMatchObject(unavailable(/pinned SHA-256/))
  expect([shell.uploads, readdirSync(join(process.env.WINNOW_HOME, 'ripgrep'))]).toEqual([[], []])
})

it("uses the sandbox's own ripgrep if it is recent", async () => {
  cacheRipgrep()
  for (const [rg, uploads] of [
    [rgPath, 0],
    [program('ripgrep 13.0.0'), 1],
  ]) {
    const shell = plainShell(sandboxEnv({ rg }))
    expect(await total(await openWorkspace({ root, shell }))).toBe(1)
    expect(shell.uploads).toHaveLength(uploads)
  }
})

it('obeys the setting, lists without ripgrep, and remembers no failure', async () => {
  cacheRipgrep()
  writeTree(process.env.WINNOW_HOME, { 'config.json': '{"remote":{"provision":false}}' })
  const shell = plainShell(sandboxEnv())
  const workspace = await openWorkspace({ root, shell })
  await expect(total(workspace)).rejects.toMatchObject(
    unavailable(/^Search is unavailable: .*no ripgrep.*remote\.provision/),
  )
  expect((await workspace.ls()).total).toBe(1)
  expect(shell.uploads).toEqual([])
  writeTree(process.env.WINNOW_HOME, { 'config.json': '{}' })
  expect(await total(workspace)).toBe(1)
})

it('says why it failed, and leaves nothing half installed', async () => {
  cacheRipgrep()
  const fails = async (shell, reason) =>
    expect(total(await openWorkspace({ root, shell }))).rejects.toMatchObject(unavailable(reason))
  await fails(plainShell(sandboxEnv({ uname: program('Plan9 mips') })), /no build for its platform \(Plan9 mips\)/)
  await fails(plainShell(sandboxEnv({ awk: undefined })), /awk: .*not found/)
  const env = sandboxEnv()
  const shell = plainShell(env)
  await fails({ ...shell, upload: () => Promise.reject(new Error('disk full')) }, /disk full/)
  await fails({ ...shell, upload: async () => {} }, /uploaded copy is unusable/)
  await fails({ ...shell, upload: (path, bytes) => shell.upload(path, bytes.subarray(0, -1)) }, /checksum changed/)
  expect(readdirSync(join(env.HOME, '.winnow/bin'))).toEqual([])
})
