import { chmodSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { parseRemote } from '../../src/cli/workspace.js'
import { winnow } from '../support/cli.js'
import { tempDir, writeTree } from '../support/files.js'
import { cacheRipgrep, lacks, sandboxEnv, which } from '../support/workspaces/sandbox.js'
import { startSshd } from '../support/workspaces/sshd.js'

const FILES = { '.gitignore': 'dist\n', 'dist/a.ts': '', 'src/App.ts': 'one\nneedle é\n', 'src/lib/b.ts': '' }
const cwd = tempDir(FILES)
const COMMANDS = [
  [['find', '*.ts'], 'src/App.ts\nsrc/lib/b.ts\n', 0],
  [
    ['find', '*', '-t', 'd', '--no-ignore', '--limit', '2', '--json'],
    '{"paths":["dist/","src/"],"total":3,"skipped":[]}\n',
    0,
  ],
  [['find', 'absent'], '', 1],
  [['find', './*.ts', 'src'], 'src/App.ts\n', 0],
  [['ls'], '.gitignore\ndist/\nsrc/\n', 0],
  [['ls', 'src', '--limit', '1', '--json'], '{"entries":[{"name":"App.ts","type":"file"}],"total":2}\n', 0],
  [['ls', 'nope'], '', 2],
  [['glob', 'b.*'], 'src/lib/b.ts\n', 0],
  [['grep', '-n', '-B1', 'needle'], 'src/App.ts-1-one\nsrc/App.ts:2:needle é\n', 0],
]

async function expectAnswers(extra: string[], options) {
  for (const [args, stdout, exitCode] of COMMANDS) {
    const result = await winnow([...args, ...extra], options)
    expect(result, `${args.join(' ')}: ${result.stderr}`).toMatchObject({ stdout, exitCode })
  }
}

it('finds and lists in the working folder', () => expectAnswers([], { cwd }))

it('greps stdin for the path -', async () => {
  expect((await winnow(['grep', '-n', 'b', '-'], { input: 'a\nb\n' })).stdout).toBe('2:b\n')
})

it('reads --remote as scp would, and never as an option for ssh', () => {
  expect(parseRemote('me@box:/srv/a:b')).toEqual({ host: 'me@box', root: '/srv/a:b' })
  expect(parseRemote('[::1]:')).toEqual({ host: '::1', root: '~/' })
  expect(parseRemote('ssh://me@box:2222/~/app')).toEqual({ host: 'me@box', port: 2222, root: '~/app' })
  for (const text of ['box', '', '/a:b', '-oProxyCommand=x:a', 'ssh://-x/a'])
    expect(() => parseRemote(text)).toThrow('--remote takes')
})

describe.skipIf(lacks('sshd'))('--remote', () => {
  it('gives the same answers over one connection, and none once the host is gone', async () => {
    cacheRipgrep()
    const sandbox = sandboxEnv()
    writeTree(join(sandbox.HOME, 'my app'), FILES)
    const sshd = await startSshd(sandbox)
    // ssh finds a user's config through the password database, so a test can only give it another this way.
    const bin = tempDir({ ssh: `#!/bin/sh\nexec '${which('ssh')}' -F '${sshd.config}' -o ControlPersist=5 "$@"\n` })
    chmodSync(join(bin, 'ssh'), 0o755)
    const env = { PATH: `${bin}${delimiter}${process.env.PATH}` }
    try {
      await expectAnswers(['--remote', 'box:my app'], { cwd: bin, env })
      expect(sshd.logins()).toBeLessThan(COMMANDS.length)
    } finally {
      await sshd.stop()
    }
    const failed = await winnow(['grep', 'needle', '--remote', `box:${cwd}`], {
      cwd,
      env: { ...env, WINNOW_HOME: tempDir() },
    })
    expect(failed).toMatchObject({
      stdout: '',
      exitCode: 2,
      stderr: expect.stringMatching(/unavailable.*Connection refused/),
    })
  })
})
