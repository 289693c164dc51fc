import { symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { beforeAll, describe, expect, test } from 'vitest'
import { openRecallStore } from '../../../src/store/recall.js'
import { winnow } from '../../support/cli.js'
import { tempDir, writeTree } from '../../support/files.js'
import { connect, VERSIONS } from '../../support/mcp/client.js'
import { lacks, sandboxEnv, which } from '../../support/workspaces/sandbox.js'
import { startSshd } from '../../support/workspaces/sshd.js'

const SECRETS = `.env .env.local .ENV.Production app/.env.test prod.env .envrc id_rsa keys/ID_ED25519 keys/site.PEM
  tls.key .npmrc .aws/config .ssh/config .git/config .git/modules/lib/config ops/credentials secrets.yaml
  main.tfstate .docker/config.json ignored.pem`.split(/\s+/)
const SHOWN = ['.env.example', '.env.local.sample', 'credentials/index.ts', 'environment.ts', 'keys/id_rsa.pub']

function project() {
  const outside = tempDir({ 'far.txt': 'token hunter2\n' })
  const root = tempDir({
    ...Object.fromEntries(SECRETS.map((path) => [path, 'token hunter2\n'])),
    ...Object.fromEntries(SHOWN.map((path) => [path, 'token placeholder\n'])),
    '.gitignore': '*.pem\n',
  })
  symlinkSync(join(root, '.env'), join(root, 'notes.txt'))
  symlinkSync(join(root, '.aws'), join(root, 'cloud'))
  symlinkSync(outside, join(root, 'out'))
  return { root, outside }
}

/** What holds on any machine's files. */
function confinement(start: (root: string) => ReturnType<typeof connect>) {
  const { root, outside } = project()
  let mcp
  beforeAll(async () => {
    mcp = await start(root)
  })

  test('no glob, total or hint gives a secret away', async () => {
    expect(await mcp.text('grep', { pattern: 'token' })).toBe(
      SHOWN.map((path) => `${path}:1: token placeholder`).join('\n'),
    )
    expect(await mcp.text('grep', { pattern: 'token', limit: 1 })).toMatch(/\b5\b/)
    const answers = [
      await mcp.text('find', { pattern: '*' }),
      await mcp.text('ls'),
      await mcp.text('ls', { path: 'keys' }),
    ]
    for (const glob of [undefined, '*', '.env', '**/.env*', '*.pem', '.git/**', '!*.ts']) {
      answers.push(await mcp.text('grep', { pattern: 'hunter2', glob }))
      expect(answers.at(-1)).toMatch(/^No matches found/)
    }
    const words = answers.join('\n').split(/[\s,()]+/)
    expect(words.filter((word) => SECRETS.includes(word) || /^\.(aws|ssh)|\.pem$|^ID_/.test(word))).toEqual([])
  })

  test('a secret that is named is not found, just like a file that does not exist', async () => {
    for (const path of [...SECRETS, 'absent', 'notes.txt', 'cloud/config', 'app/../.env', join(root, '.env')]) {
      const result = await mcp.call('grep', { pattern: '.', path })
      expect([path, result.isError, result.content[0].text]).toEqual([
        path,
        true,
        expect.stringMatching(/^Path not found: \S+$/),
      ])
    }
    for (const path of ['.env', '.aws', 'cloud', 'notes.txt', 'notes.txt/x', '.env/x'])
      expect([path, await mcp.text('ls', { path })]).toEqual([path, expect.stringMatching(/^Path not found/)])
  })

  test('nothing outside the root is reached, or told apart from what is absent there', async () => {
    for (const path of ['..', outside, join(outside, 'absent'), 'out', 'out/far.txt', 'out/absent'])
      for (const tool of ['grep', 'find', 'ls'])
        expect([path, await mcp.text(tool, { pattern: 'far', path })]).toEqual([
          path,
          expect.stringMatching(/outside the workspace/),
        ])
  })
}

describe.each(VERSIONS)('protocol %s', (version) => {
  test('serves four read-only tools that see every write', async () => {
    const root = tempDir({ 'src/a.ts': 'const needle = 1\n' })
    const mcp = await connect([], { version, cwd: root })
    expect(mcp.client.getNegotiatedProtocolVersion()).toBe(version)
    expect(mcp.client.getServerCapabilities().tools.listChanged).toBeFalsy()
    const { tools } = await mcp.client.listTools()
    expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual(
      ['grep', 'find', 'ls', 'recall'].map((name) => [name, true]),
    )
    expect(await mcp.text('grep', { pattern: 'needle' })).toBe('src/a.ts:1: const needle = 1')
    writeTree(root, { 'src/a.ts': 'gone\n', 'b.md': 'needle\n' })
    expect(await mcp.text('grep', { pattern: 'needle' })).toBe('b.md:1: needle')
    expect(await mcp.text('find', { pattern: '*.ts' })).toBe('src/a.ts')
    expect(await mcp.text('ls')).toBe('b.md\nsrc/')
    const id = await openRecallStore(mcp.home).put('one\ntwo\n')
    expect(await mcp.text('recall', { id, lines: '2' })).toContain('two')

    for (const [tool, args] of [
      ['grep', { pattern: '(' }],
      ['grep', {}],
      ['recall', { id: '../../config.json' }],
    ])
      expect((await mcp.call(tool, args)).isError).toBe(true)
    await expect(mcp.call('read')).rejects.toThrow(/Unknown tool "read"/)
    expect(mcp.log()).toBe('')
  })
})

describe('a local root', () => {
  confinement((root) => connect(['--root', root]))
})

describe.skipIf(lacks('sshd'))('--remote', () => {
  let env
  beforeAll(async () => {
    const sshd = await startSshd(sandboxEnv({ rg: rgPath }))
    // ssh reads the config in the account's home, whatever HOME says. The master ends soon after the last test.
    const bin = tempDir()
    const script = `#!/bin/sh\nexec ${which('ssh')} -F ${sshd.config} -o ControlPersist=2 "$@"\n`
    writeFileSync(join(bin, 'ssh'), script, { mode: 0o755 })
    env = { PATH: bin + delimiter + process.env.PATH }
    return sshd.stop
  })
  confinement((root) => connect(['--remote', `box:${root}`], { env }))

  test('a failure there is an error, never an answer from here', async () => {
    const mcp = await connect(['--remote', 'box:absent'], {
      env,
      cwd: tempDir({ 'absent/a': 'local\n', b: 'local\n' }),
    })
    expect(await mcp.call('grep', { pattern: 'local' })).toMatchObject({ isError: true })
  })
})

test('settings add to the deny list and take from it at once, and a broken one hides everything', async () => {
  const root = tempDir({
    '.npmrc': 'x\n',
    '.env': 'x\n',
    'Büro/a': 'x\n',
    'b.txt': 'x\n',
    'c.txt': 'x\n',
    'd.txt': 'x\n',
  })
  const home = join(root, 'state [1]')
  await openRecallStore(home).put('x\n')
  const mcp = await connect(['--deny', './B.txt', '--deny', join(root, 'c.txt')], {
    cwd: root,
    env: { WINNOW_HOME: home },
  })
  const found = (config) => {
    writeTree(home, {
      'config.json': typeof config === 'string' || Buffer.isBuffer(config) ? config : JSON.stringify(config),
    })
    return mcp.text('grep', { pattern: 'x' })
  }
  expect(await found({})).toBe('Büro/a:1: x\nd.txt:1: x')
  expect(await found({ mcp: { denyFiles: ['BÜRO/'], allowFiles: ['.npmrc', 'b.txt'] } })).toBe(
    '.npmrc:1: x\nd.txt:1: x',
  )
  for (const broken of [
    { mcp: { denyFiles: 'd.txt' } },
    { mcp: { denyFile: ['d.txt'] } },
    { mcp: { denyFiles: ['{d'] } },
    { mcp: { denyFiles: ['!.env'] } },
    { denyFiles: ['d.txt'] },
    '{"mcp": {"denyFiles": ["d.txt"',
    '{"mcp": {"denyFiles": ["d.txt"]}, "mcp": {}}',
  ])
    expect(await found(broken)).toMatch(/correct it|cannot be in a list/)
  const list = '{"mcp":{"denyFiles":["Büro/"]}}'
  for (const unreadable of [
    ...['\xff', '\xfe', '\0', '\xff\xfe', '\xff\xfe '].map((start) =>
      Buffer.from(start + list.replace('ü', 'u'), 'latin1'),
    ),
    Buffer.from(list, 'latin1'),
    Buffer.from([...list].flatMap((letter) => [letter.charCodeAt(0), 0, 0, 0])),
    Buffer.alloc(40),
    '{"\\u006dcp":{"\\u0064enyFiles":["d.txt"]',
  ])
    expect(await found(unreadable)).toMatch(/^Winnow's allow and deny lists cannot be read.*config\.json: line 1/)
  for (const readable of [
    Buffer.from(`\uFEFF${list}`, 'utf16le'),
    Buffer.concat([Buffer.from(list), Buffer.from('// é', 'latin1')]),
  ])
    expect(await found(readable)).toBe('d.txt:1: x')
  expect(await found('{"condense": tru')).toBe('Büro/a:1: x\nd.txt:1: x')
})

test('ends when stdin closes, and refuses a bad command line with nothing on stdout', async () => {
  expect(await winnow(['mcp'], { input: 'not json\n' })).toMatchObject({ exitCode: 0, stdout: '' })
  for (const [args, message] of [
    [['--root', join(tempDir(), 'absent')], /is not a folder/],
    [['--remote', 'box'], /HOST:PATH/],
    [['--deny', '!.env'], /allowFiles/],
    [['--deny-tool', 'x'], /needs --servers/],
    [['--servers', 'absent.json'], /no such file/],
  ])
    expect(await winnow(['mcp', ...args])).toMatchObject({
      exitCode: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    })
})
