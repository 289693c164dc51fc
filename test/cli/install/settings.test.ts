import { chmodSync, existsSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { WINNOW_BIN, winnow } from '../../support/cli.js'
import { writeTree } from '../../support/files.js'
import { change, scratchHome, settingsIn } from '../../support/install.js'
import { ON_WINDOWS, withSlashes } from '../../support/platform.js'

const FILES = {
  pi: '.pi/agent/settings.json',
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  opencode: '.config/opencode/opencode.json',
  gemini: '.gemini/settings.json',
  copilot: '.copilot/hooks/winnow.json',
  cursor: '.cursor/hooks.json',
}
const ROOT = dirname(dirname(WINNOW_BIN))

const USED = {
  permissions: { deny: ['Bash(rm:*)'] },
  packages: ['npm:other'],
  hooks: { PostToolUse: [{ matcher: 'Edit', hooks: [{ type: 'command', command: 'lint' }] }] },
  mcp: { other: { type: 'local', command: ['other'] } },
  mcpServers: { other: { command: 'other' } },
}
const pretty = (indent) => `${JSON.stringify(USED, null, indent)}\n`
const SAVED = {
  'two spaces': pretty(2),
  'tabs, CRLF and a BOM': `\uFEFF${pretty('\t').replaceAll('\n', '\r\n')}`,
  'one line': JSON.stringify(USED),
  'a comment on each line': pretty(4).replaceAll('\n', ' // é, }\n'),
  'trailing commas': pretty(2).replace(/(?<=["\]}])\n(?=.)/g, ',\n'),
  'empty sections': '{ "packages": [ ], "plugin": [], "hooks": {\n}, "mcp": {}, "mcpServers": { /* none */ } }',
  'an empty object': '{}\n',
  'an empty file': '',
  'only a comment': '// nothing yet',
}

describe.each(Object.entries(FILES))('%s', (host, path) => {
  test.each(Object.entries(SAVED))(
    'installs once into a file with %s, and uninstall restores its bytes',
    async (_, saved) => {
      const file = join(scratchHome({ [path]: saved }), path)
      expect(withSlashes(await change('install', host, '--dry-run'))).toContain(withSlashes(ROOT))
      expect(readFileSync(file)).toEqual(Buffer.from(saved))
      expect(await change('install', host)).toMatch(/^\+.*Installed\./ms)
      const installed = readFileSync(file)
      expect(await change('install', host)).toContain('Nothing to do')
      await change('uninstall', host, '--dry-run')
      expect(readFileSync(file)).toEqual(installed)
      await change('uninstall', host)
      expect(readFileSync(file).toString('latin1')).toBe(Buffer.from(saved).toString('latin1'))
      expect(await change('uninstall', host)).toContain('Nothing to do')
    },
  )

  test('deletes a file that it made, unless the user has added to it', async () => {
    const file = join(scratchHome(), path)
    await change('install', host)
    await change('uninstall', host)
    expect(existsSync(file)).toBe(false)
    await change('install', host)
    writeFileSync(file, JSON.stringify({ ...settingsIn(file), theme: 'dark' }, null, 4))
    await change('uninstall', host)
    expect(settingsIn(file)).toEqual({ theme: 'dark' })
  })

  test.each([
    ['{\n  "a": 1\n  "b": 2\n}', 'line 3, column 3: comma expected'],
    ['[]', 'it must hold an object'],
    ['{"packages": 1, "hooks": 1, "plugin": 1, "mcpServers": 1}', 'must be a'],
  ])('leaves %j alone', async (saved, reason) => {
    const file = join(scratchHome({ [path]: saved }), path)
    await expect(change('install', host)).rejects.toThrow(reason)
    expect(readFileSync(file, 'utf8')).toBe(saved)
  })

  test('renews its paths after Winnow has moved, and keeps what the user changed', async () => {
    const file = join(scratchHome(), path)
    await change('install', host)
    const customised = readFileSync(file, 'utf8')
      .replaceAll('"mcp"\n', '"mcp", "--root", "/r"\n')
      .replaceAll('"type": "command",', '"type": "command", "timeout": 5,')
    writeFileSync(file, customised.replaceAll(ROOT, '/old/agent-winnow'))
    await change('install', host)
    expect(readFileSync(file, 'utf8')).toBe(customised)
  })
})

test('hooks join those that are there, with no permission rule', async () => {
  const file = join(scratchHome({ [FILES.claude]: pretty(2) }), FILES.claude)
  await change('install', 'claude')
  const hooks = [
    {
      type: 'command',
      command: expect.stringContaining(`${ON_WINDOWS ? `${withSlashes(WINNOW_BIN)}"` : WINNOW_BIN} hook claude`),
    },
  ]
  const PostToolUse = [...USED.hooks.PostToolUse, { matcher: '^(Bash|PowerShell|Read|Grep|Glob|mcp__.*)$', hooks }]
  expect(readFileSync(file, 'utf8')).toBe(`${JSON.stringify(settingsIn(file), null, 2)}\n`)
  expect(settingsIn(file)).toEqual({
    ...USED,
    hooks: { PostToolUse, SessionStart: [{ hooks }], SubagentStart: [{ hooks }] },
  })
})

test("uninstall takes only Winnow's handler out of a shared group", async () => {
  const others = ['lint && winnow hook claude', 'not-winnow hook claude', 'rtk hook claude']
  const settings = (commands) => ({ hooks: { PostToolUse: [{ hooks: commands.map((command) => ({ command })) }] } })
  const saved = JSON.stringify(settings(["A=1 node '/a b/winnow.js' hook claude", ...others, 'winnow hook claude']))
  const file = join(scratchHome({ [FILES.claude]: saved }), FILES.claude)
  await change('uninstall', 'claude')
  expect(settingsIn(file)).toEqual(settings(others))
})

test('another server called winnow is neither replaced nor removed', async () => {
  scratchHome({ [FILES.gemini]: '{"mcpServers": {"winnow": {"command": "grain"}}}' })
  await expect(change('install', 'gemini')).rejects.toThrow('taken by another server')
  expect(await change('uninstall', 'gemini')).toContain('Nothing to do')
})

test('links and the file mode survive', async () => {
  const home = scratchHome({ 'dotfiles/claude.json': '{}', '.claude/.keep': '', [FILES.codex]: '{}' })
  const [target, link] = [join(home, 'dotfiles/claude.json'), join(home, FILES.claude)]
  chmodSync(target, 0o664)
  symlinkSync('../dotfiles/claude.json', link)
  linkSync(join(home, FILES.codex), join(home, 'dotfiles/codex.json'))
  await change('install', 'claude')
  await change('install', 'codex')
  expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, ON_WINDOWS ? 0o666 : 0o664])
  for (const name of ['claude', 'codex'])
    expect(settingsIn(join(home, `dotfiles/${name}.json`))).toHaveProperty('hooks')
})

test.each([
  ['pi', 'PI_CODING_AGENT_DIR', 'settings.json'],
  ['claude', 'CLAUDE_CONFIG_DIR', 'settings.json'],
  ['codex', 'CODEX_HOME', 'hooks.json'],
  ['opencode', 'XDG_CONFIG_HOME', 'opencode/opencode.jsonc'],
  ['opencode', 'OPENCODE_CONFIG_DIR', 'opencode.json'],
  ['copilot', 'COPILOT_HOME', 'hooks/winnow.json'],
  ['gemini', 'GEMINI_CLI_HOME', '.gemini/settings.json'],
])('winnow install %s follows %s', async (host, variable, path) => {
  const home = scratchHome()
  writeTree(home, { [`else where/${path}`]: '{}' })
  const { exitCode } = await winnow(['install', host], { env: { [variable]: join(home, 'else where') } })
  expect(exitCode).toBe(0)
  expect(withSlashes(readFileSync(join(home, 'else where', path), 'utf8'))).toContain(withSlashes(ROOT))
  expect(existsSync(join(home, FILES[host]))).toBe(false)
})

test('a file that OpenCode finds in two ways is changed once', async () => {
  const home = scratchHome({ '.config/opencode/.keep': '' })
  symlinkSync(join(home, '.config/opencode'), join(home, 'link'), 'junction')
  vi.stubEnv('OPENCODE_CONFIG_DIR', join(home, 'link'))
  await change('install', 'opencode')
  expect((await change('uninstall', 'opencode')).match(/^--- /gm)).toHaveLength(1)
  expect(existsSync(join(home, FILES.opencode))).toBe(false)
})

test("Pi's entry for a clone that has moved is renewed, and other packages called winnow stay", async () => {
  const others = ['npm:winnow', '../../grain/winnow']
  const saved = JSON.stringify({ packages: [...others, '../../old/winnow'] })
  const file = join(scratchHome({ [FILES.pi]: saved, 'grain/winnow/index.ts': '' }), FILES.pi)
  await change('install', 'pi')
  expect(settingsIn(file).packages).toEqual([...others, ROOT])
})

test('DSH_HOME may start with ~, as it may for DSH', async () => {
  scratchHome({ 'my dsh/profiles/work/package.json': '{"dependencies": {"agent-winnow": "1"}}' })
  vi.stubEnv('DSH_HOME', '~/my dsh')
  expect(await change('uninstall', 'dsh', '--dry-run')).toContain('--profile work remove')
})

test('on Windows a hook starts with a bare word, and is found again', async () => {
  const file = join(scratchHome({ [FILES.claude]: pretty(2) }), FILES.claude)
  vi.spyOn(process, 'platform', 'get').mockReturnValue('win32')
  await change('install', 'claude')
  expect(settingsIn(file).hooks.SessionStart[0].hooks[0].command).toMatch(/^node "[^"\\]+\/winnow\.js" hook claude$/)
  await change('uninstall', 'claude')
  expect(readFileSync(file, 'utf8')).toBe(pretty(2))
})

test.each([
  [undefined, true],
  ['*', true],
  ['Edit|Bash', true],
  ['Read', true],
  ['Edit', false],
])('install tells of another hook on shell output, with the matcher %s: %s', async (matcher, tells) => {
  const hooks = { PostToolUse: [{ matcher, hooks: [{ type: 'command', command: 'hide-secrets' }] }] }
  scratchHome({ [FILES.claude]: JSON.stringify({ hooks }) })
  for (const args of [['--dry-run'], [], []]) {
    expect((await change('install', 'claude', ...args)).includes('Another hook')).toBe(tells)
  }
})
