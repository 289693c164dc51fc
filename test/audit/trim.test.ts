import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'smol-toml'
import { describe, expect, it } from 'vitest'
import { winnow } from '../support/cli.js'
import { tempDir, writeTree } from '../support/files.js'
import { claudeLines, codexLines, jsonl, schemaOf } from '../support/transcripts.js'

const FILES = { claude: '.claude/settings.local.json', codex: '.codex/config.toml' }

/** `homeFiles` gives what the home folder holds for the project's path. */
function setUp(host, settings, homeFiles) {
  const [HOME, project] = [tempDir(), tempDir(settings === undefined ? {} : { [FILES[host]]: settings })]
  writeTree(HOME, homeFiles(project))
  const env = {
    HOME,
    USERPROFILE: HOME,
    CLAUDE_CONFIG_DIR: '',
    CODEX_HOME: '',
    XDG_CONFIG_HOME: '',
    WINNOW_HOME: join(HOME, 'winnow'),
  }
  const trim = (...args) => winnow(['trim', host, ...args], { env, cwd: project })
  const file = join(project, FILES[host])
  const off = async (...args) =>
    JSON.parse((await trim('--json', ...args)).stdout)
      .off.map(({ name }) => name)
      .sort()
  return { project, file, trim, off, text: () => readFileSync(file, 'utf8') }
}

describe('in Claude Code', () => {
  const OFFERED = [
    'Read',
    'Write',
    'Bash',
    'ToolSearch',
    'Skill',
    'ExitPlanMode',
    'Agent',
    'Workflow',
    'Cron',
    'Bash(*)',
    'mcp__wiki__get',
    'mcp__winnow__grep',
    'mcp__tracker__list',
    'mcp__tracker__close',
  ]
  function transcripts(cwd) {
    const [main, below, elsewhere] = [cwd, join(cwd, 'src'), `${cwd}-other`].map((folder, index) =>
      claudeLines(`s${index}`, { cwd: folder }),
    )
    return {
      '.claude/projects/a/1.jsonl': jsonl(
        main.tools(...OFFERED),
        main.call('m1', [9000, 0, 0, 1], 'mcp__tracker__list', {}, ''),
      ),
      '.claude/projects/b/2.jsonl': jsonl(below.tools(...OFFERED), below.call('m2', [9000, 0, 0, 1], 'Agent', {}, '')),
      '.claude/projects/c/3.jsonl': jsonl(elsewhere.call('m3', [9000, 0, 0, 1], 'Workflow', {}, '')),
    }
  }
  const MINE = '\uFEFF{\r\n\t// mine\r\n\t"permissions": { "allow": ["Bash(ls)"], "deny": ["Cron"] }\r\n}\r\n'

  it('shows its evidence and the change, denies only what was never used, and restores the bytes', async () => {
    const { trim, text, off } = setUp('claude', MINE, transcripts)
    const shown = (await trim('--dry-run')).stdout
    expect(shown).toMatch(
      /2 conversations, 2 requests.*Agent \(1\).*Never used.*Workflow +\d+.*about \d+ tokens smaller.*\n\+.*"mcp__wiki".*Nothing was written/s,
    )
    expect(text()).toBe(MINE)
    expect(await off('--keep', 'workflow')).toEqual(['wiki'])
    expect(await off()).toEqual(['Workflow'])
    expect(text().replace(/\s/g, '')).toBe(
      '{//mine"permissions":{"allow":["Bash(ls)"],"deny":["Cron","mcp__wiki","Workflow"]}}',
    )
    expect((await trim()).stdout).toContain('nothing more to switch off')
    await trim('--undo')
    expect(text()).toBe(MINE)
    expect((await trim('--undo')).stdout).toContain('Nothing to undo')
  })

  it('removes a file that it made, and keeps edits made since', async () => {
    const { trim, text, file, project } = setUp('claude', undefined, transcripts)
    await trim()
    await trim('--undo')
    expect(existsSync(join(project, '.claude'))).toBe(false)
    await trim()
    writeFileSync(file, text().replace('"deny": [', '"allow": ["Edit"], "deny": ["WebFetch",'))
    expect((await trim('--undo')).stdout).toContain('Those edits stay')
    expect(JSON.parse(text())).toEqual({ permissions: { allow: ['Edit'], deny: ['WebFetch'] } })
  })

  it('takes the servers from the settings where the transcripts list no tools', async () => {
    const { trim } = setUp('claude', undefined, (cwd) => ({
      '.claude.json': JSON.stringify({ mcpServers: { 'my.tracker': {}, wiki: {}, winnow: {} } }),
      '.claude/projects/a/1.jsonl': jsonl(
        claudeLines('a', { cwd }).call('m1', [9000, 0, 0, 1], 'mcp__my_tracker__list', {}, ''),
      ),
    }))
    expect((await trim()).stdout).toMatch(/Never used.*\n +wiki \(MCP server\) +not recorded\n\n.*saving is not known/)
  })

  it.each([
    ['a broken file', '{"permissions": ', transcripts, 'was left as it is'],
    ['a list that is none', '{"permissions": {"deny": "Cron"}}', transcripts, 'must be a list'],
    ['no evidence', '{}', () => ({}), 'has no conversation in'],
  ])('changes nothing with %s', async (_, settings, homeFiles, message) => {
    const { trim, text } = setUp('claude', settings, homeFiles)
    expect(await trim()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) })
    expect(text()).toBe(settings)
  })
})

describe('in Codex', () => {
  const { meta, item, record } = codexLines
  const homeFiles = (cwd) => ({
    '.codex/config.toml': '[mcp_servers.my-wiki]\ncommand = "w"\n[mcp_servers.tracker]\ncommand = "t"\n',
    '.codex/sessions/rollout.jsonl': jsonl(
      meta('a', { cwd }),
      item({
        type: 'additional_tools',
        tools: [{ name: 'functions', tools: ['exec', 'spawn_agent', 'wait_agent', 'sleep'].map(schemaOf) }],
      }),
      {
        type: 'world_state',
        payload: { state: { tools: { mcp__my_wiki: '', mcp__tracker: '', mcp__local: '', mcp__plugin: '' } } },
      },
      item({ type: 'custom_tool_call', name: 'exec', input: 'text(await tools.mcp__tracker__list({}))' }),
      record('r', [9000, 0, 1]),
    ),
  })
  const MINE = '# mine\r\nmodel = "m"\r\n[mcp_servers."local"] # here\r\ncommand = "l"'

  it('switches off the servers that it knows and the subagents, and undoes that either way', async () => {
    const { trim, off, text, file } = setUp('codex', MINE, homeFiles)
    expect((await trim('--dry-run')).stdout).toContain('trust the project')
    expect(await off()).toEqual(['local', 'my-wiki', 'subagents'])
    expect(parse(text())).toEqual({
      model: 'm',
      agents: { enabled: false },
      mcp_servers: { local: { command: 'l', enabled: false }, 'my-wiki': { enabled: false } },
    })
    await trim('--undo')
    expect(text()).toBe(MINE)
    await trim()
    writeFileSync(file, text().replace('"m"', '"n"'))
    await trim('--undo')
    expect(text().trim()).toBe(MINE.replace('"m"', '"n"'))
  })

  it('leaves alone a table that is written inline', async () => {
    const settings = 'mcp_servers = { local = { command = "l" } }\n'
    const { trim, text } = setUp('codex', settings, homeFiles)
    expect((await trim()).stderr).toContain('is not written as a [table]')
    expect(text()).toBe(settings)
  })
})
