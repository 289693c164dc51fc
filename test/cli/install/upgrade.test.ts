// Entries as release 0.1.0 wrote them.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { WINNOW_BIN } from '../../support/cli.js'
import { tempDir } from '../../support/files.js'
import { change, scratchHome, settingsIn } from '../../support/install.js'

const OLD = ['/old/node', '/old/agent-winnow/dist/winnow.js']
const own = { type: 'command', command: `${OLD.join(' ')} hook claude`, timeout: 5 }
const lint = { type: 'command', command: 'lint' }

async function upgraded(host, path, settings) {
  const file = join(scratchHome({ [path]: JSON.stringify({ theme: 'dark', ...settings }, null, 2) }), path)
  await change('install', host)
  const after = settingsIn(file)
  expect(await change('install', host)).toContain('Nothing to do')
  await change('uninstall', host)
  expect(readFileSync(file, 'utf8')).not.toContain('winnow')
  return after
}

test.each([
  ['Bash', [own], ['^(Bash|PowerShell|Read|Grep|Glob|mcp__.*)$']],
  ['Bash', [own, lint], ['Bash', '^(Bash|PowerShell|Read|Grep|Glob|mcp__.*)$']],
  ['Bash|Read', [own], ['Bash|Read']],
])("Claude Code's matcher %s with %j becomes %j", async (matcher, handlers, matchers) => {
  const old = { hooks: { PostToolUse: [{ matcher, hooks: handlers }], SessionStart: [{ hooks: [own] }] } }
  const { hooks } = await upgraded('claude', '.claude/settings.json', old)
  expect(hooks.PostToolUse.map((group) => group.matcher)).toEqual(matchers)
  expect(hooks.PostToolUse.at(-1).hooks).toEqual([{ ...own, command: expect.not.stringContaining('/old/') }])
  expect(Object.keys(hooks)).toEqual(['PostToolUse', 'SessionStart', 'SubagentStart'])
})

test("OpenCode's server gives way to the plugin, unless it has options", async () => {
  const after = (...options) =>
    upgraded('opencode', '.config/opencode/opencode.json', {
      mcp: { winnow: { command: [...OLD, 'mcp', ...options] } },
    })
  expect(await after()).toEqual({ theme: 'dark', plugin: [expect.stringMatching(/^file:/)] })
  expect((await after('--servers', 'a')).mcp.winnow.command.slice(1)).toEqual([WINNOW_BIN, 'mcp', '--servers', 'a'])
})

test("Gemini CLI gains hooks, and the variables that the gateway's servers name", async () => {
  const servers = { mcpServers: { a: { command: 'a', env: { A: '${A_TOKEN}', B: '${B_KEY}' } } } }
  const args = [OLD[1], 'mcp', '--servers', join(tempDir({ 'servers.json': JSON.stringify(servers) }), 'servers.json')]
  const old = { mcpServers: { winnow: { command: OLD[0], args, env: { B_KEY: 'mine' } } } }
  const { hooks, mcpServers } = await upgraded('gemini', '.gemini/settings.json', old)
  expect(Object.keys(hooks)).toEqual(['AfterTool', 'SessionStart'])
  expect(mcpServers.winnow.env).toEqual({ B_KEY: 'mine', A_TOKEN: '$A_TOKEN' })
})
