import { join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { afterAll, describe } from 'vitest'
import { sshShell } from '../../../src/index.js'
import { tempDir } from '../../support/files.js'
import { cloudShell } from '../../support/workspaces/cloud.js'
import { workspaceContract } from '../../support/workspaces/contract.js'
import { fixtureIn, fixtureOnDisk } from '../../support/workspaces/fixture.js'
import {
  busyboxPrograms,
  cacheRipgrep,
  lacks,
  plainShell,
  sandboxEnv,
  which,
} from '../../support/workspaces/sandbox.js'
import { startSshd } from '../../support/workspaces/sshd.js'
import { virtualPackages } from '../../support/workspaces/virtual.js'

const root = fixtureOnDisk()
const cleanUps: (() => unknown)[] = []
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp()
})
cacheRipgrep()

describe('local', () => {
  workspaceContract(async () => ({ root }))
})

describe('just-bash in memory', () => {
  workspaceContract(async () => {
    const fs = new (await virtualPackages()).InMemoryFs()
    return { root: await fixtureIn(fs), fs }
  })
})

describe('SQLite through agentfs-sdk', () => {
  workspaceContract(async () => {
    const { AgentFS, agentfs } = await virtualPackages()
    const agent = await AgentFS.open({ path: join(tempDir(), 'files.db') })
    cleanUps.push(() => agent.close())
    // The wrapper has no `utimes`, and keeps a symlink as a plain file, so real links go through the database's own calls.
    const fs = Object.assign(await agentfs(agent), { readlink: (path) => agent.fs.readlink(path) })
    const utimes = async (path, time) => {
      const { ino } = await agent.fs.stat(path)
      await agent.getDatabase().exec(`UPDATE fs_inode SET mtime = ${time / 1000} WHERE ino = ${ino}`)
    }
    const [mkdir, writeFile] = [fs.mkdir.bind(fs), fs.writeFile.bind(fs)]
    return { root: await fixtureIn({ mkdir, writeFile, utimes, symlink: agent.fs.symlink.bind(agent.fs) }), fs }
  })
})

describe('a shell with banners, CRLF and no exit codes', () => {
  const mangle = (output) => `Last login: never\n$ ${output}logout`.replaceAll('\n', '\r\n')
  workspaceContract(async () => ({ root, shell: plainShell(sandboxEnv(), mangle) }))
})

describe.skipIf(lacks('busybox'))('BusyBox', () => {
  workspaceContract(async () => ({ root, shell: plainShell(sandboxEnv(busyboxPrograms())) }))
})

describe.skipIf(lacks('gawk'))('bash and gawk, with a ripgrep of its own and no timeout', () => {
  const programs = { sh: which('bash'), awk: which('gawk'), rg: rgPath, timeout: undefined }
  workspaceContract(async () => ({
    root,
    provision: false,
    shell: plainShell({ ...sandboxEnv(programs), LANG: 'C.UTF-8' }),
  }))
})

describe.skipIf(lacks('sshd'))('sshd on loopback', () => {
  workspaceContract(async () => {
    const sshd = await startSshd(sandboxEnv())
    const shell = sshShell({ host: 'box', args: ['-F', sshd.config] })
    cleanUps.push(sshd.stop, shell.close)
    return { root, shell }
  })
})

describe.each(['daytona', 'vercel', 'e2b'])('the %s SDK against a stand-in', (provider) => {
  workspaceContract(async () => {
    const shell = await cloudShell(provider, sandboxEnv())
    cleanUps.push(shell.stop)
    return { root, shell }
  })
})
