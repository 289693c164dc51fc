import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import { tempDir } from '../../support/files.js'
import { change, scratchHome } from '../../support/install.js'

const CONFIG = '.codex/config.toml'
const SETTING = { features: { code_mode: { direct_only_tool_namespaces: ['functions'] } } }

test.each([
  '',
  'model = "m"',
  '\uFEFFmodel = "m" # é\r\n\r\n[tui]\r\nid = 9007199254740993\r\nat = 2026-01-01\r\n',
  '[features]\nhooks = true\n\n[tui]\n',
  '[features]\ncode_mode.enabled = true\n',
  '[ features.code_mode ] # mine\nenabled = true',
  'features.hooks = true\n',
  'features.code_mode.enabled = true\n[tui]\n',
  'notes = """\n[features.code_mode]\n"""\n',
])('--direct-shell adds its setting to %j, and uninstall gives the old bytes back', async (saved) => {
  const file = join(scratchHome({ [CONFIG]: saved }), CONFIG)
  expect(await change('install', 'codex')).toContain('--direct-shell')
  expect(readFileSync(file, 'utf8')).toBe(saved)
  expect(await change('install', 'codex', '--direct-shell')).not.toContain('--direct-shell')
  expect(parse(readFileSync(file, 'utf8').trim(), { integersAsBigInt: true })).toMatchObject(SETTING)
  expect(await change('install', 'codex', '--direct-shell')).toContain('Nothing to do')
  await change('uninstall', 'codex')
  expect(readFileSync(file, 'utf8')).toBe(saved)
})

test.each([
  ['[features]\ncode_mode = true\n', 'cannot add to'],
  ['features = { hooks = true }\n', 'cannot add to'],
  ['features.code_mode.direct_only_tool_namespaces = ["mine"]\n', 'cannot add to'],
  ['model = \n', 'Invalid TOML'],
])('changes no file if the settings are %j', async (saved, reason) => {
  const home = scratchHome({ [CONFIG]: saved })
  await expect(change('install', 'codex', '--direct-shell')).rejects.toThrow(reason)
  expect([readFileSync(join(home, CONFIG), 'utf8'), existsSync(join(home, '.codex/hooks.json'))]).toEqual([
    saved,
    false,
  ])
})

test('uninstall deletes a file that it made, and keeps a table that the user has added to', async () => {
  const file = join(scratchHome(), CONFIG)
  await change('install', 'codex', '--direct-shell')
  await change('uninstall', 'codex')
  expect(existsSync(file)).toBe(false)
  await change('install', 'codex', '--direct-shell')
  writeFileSync(file, 'enabled = true\n', { flag: 'a' })
  await change('uninstall', 'codex')
  expect(parse(readFileSync(file, 'utf8'))).toEqual({ features: { code_mode: { enabled: true } } })
})

test("install names the variables that Codex keeps from Winnow's gateway", async () => {
  const servers = { mcpServers: { a: { command: 'a', env: { A: '${A_TOKEN}', B: '${B_KEY}' } } } }
  const args = ['mcp', '--servers', join(tempDir({ 'servers.json': JSON.stringify(servers) }), 'servers.json')]
  scratchHome({
    [CONFIG]: `[mcp_servers.w]\ncommand = "winnow"\nargs = ${JSON.stringify(args)}\nenv_vars = ["B_KEY"]\n`,
  })
  expect(await change('install', 'codex')).toMatch(/env_vars = \["B_KEY","A_TOKEN","WINNOW_HOME".*\[mcp_servers\.w\]/)
})
