import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join } from 'node:path'
import { freePort } from '../../harness/port.js'
import { runOk } from '../../harness/process.js'
import { tempDir, writeTree } from '../files.js'
import { which } from './sandbox.js'

/** A real sshd on loopback, with a login banner. `config` is a client configuration that names it `box`. */
export async function startSshd(env: { HOME: string; PATH: string }) {
  const folder = tempDir({ banner: 'Authorised use only.\n' })
  const file = (name) => join(folder, name)
  for (const key of ['host', 'id']) await runOk('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(key)])
  const port = await freePort()
  writeTree(folder, {
    sshd_config: `ListenAddress 127.0.0.1
Port ${port}
HostKey ${file('host')}
AuthorizedKeysFile ${file('id.pub')}
Banner ${file('banner')}
PidFile none
StrictModes no
UsePAM no
PasswordAuthentication no
SetEnv HOME=${env.HOME} PATH=${env.PATH}
`,
    config: `Host box
HostName 127.0.0.1
Port ${port}
User ${userInfo().username}
IdentityFile ${file('id')}
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile ${file('known_hosts')}
StrictHostKeyChecking accept-new
`,
  })
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true })
  const server = spawn(which('sshd')!, ['-D', '-e', '-f', file('sshd_config')], { stdio: ['ignore', 'ignore', 'pipe'] })
  let log = ''
  server.stderr.on('data', (chunk) => {
    log += chunk
  })
  await once(server.stderr, 'data')
  if (!log.includes('listening')) throw new Error(`sshd did not start: ${log}`)
  return {
    config: file('config'),
    logins: () => log.split('Accepted publickey').length - 1,
    stop: () => server.kill() && once(server, 'exit'),
  }
}
