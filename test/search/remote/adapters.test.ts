import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { e2bShell, sshShell } from '../../../src/search/index.js'
import { Channel } from '../../../src/search/remote/channel.js'
import { run } from '../../harness/process.js'
import { tempDir } from '../../support/files.js'
import { lacks, sandboxEnv } from '../../support/workspaces/sandbox.js'
import { startSshd } from '../../support/workspaces/sshd.js'

const { signal } = new AbortController()

it.skipIf(lacks('sshd'))('SSH uses a connection that the user has open, and leaves it open', async () => {
  const sshd = await startSshd(sandboxEnv())
  appendFileSync(sshd.config, `ControlPath ${join(tempDir(), 's')}\n`)
  const asUser = (...args) => run('ssh', ['-F', sshd.config, ...args, 'box'])
  const shell = sshShell({ host: 'box', args: ['-F', sshd.config] })
  const echo = async () => (await shell.exec('echo hi', { timeoutMs: 60_000, signal })).output
  try {
    await asUser('-MNf', '-o', 'ControlPersist=60')
    expect([await echo(), sshd.logins()]).toEqual(['hi\n', 1])
    await shell.close()
    expect((await asUser('-O', 'exit')).exitCode).toBe(0)
    expect([await echo(), await echo(), sshd.logins()]).toEqual([expect.stringContaining('hi'), 'hi\n', 2])
  } finally {
    await Promise.all([shell.close(), asUser('-O', 'exit')])
    await sshd.stop()
  }
})

it("E2B gets an upload's whole time, in place of its default minute", async () => {
  const write = vi.fn()
  await new Channel(e2bShell({ files: { write } }), 60_000).upload('/rg', Uint8Array.of(1), signal)
  expect(write.mock.calls[0][2]).toEqual({ requestTimeoutMs: 300_000 })
})
