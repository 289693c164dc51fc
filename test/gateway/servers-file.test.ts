import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isPermitted } from '../../src/gateway/access.js'
import { readServersFile, variablesUsed } from '../../src/gateway/servers-file.js'
import { tempDir } from '../support/files.js'

const folder = tempDir({ 'keys.env': '\uFEFFB=2\r  \r\nA=from file\r\n', token: 'filed\n' })

function read(content) {
  const bytes = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content)
  return readServersFile(join(tempDir({ 'servers.json': bytes }), 'servers.json'), {
    env: { KEY: 'k$&', EMPTY: '' },
    folder,
  })
}

const PLAIN = '{\n"mcpServers": {\n"café": {"command": "npx", "args": ["-y", "tool"]}\n}\n}\n'
const entry = { command: 'npx', args: ['-y', 'tool'] }

test.each([
  ['a BOM and CRLF', `\uFEFF${PLAIN.replaceAll('\n', '\r\n')}`],
  ['UTF-16LE', Buffer.from(`\uFEFF${PLAIN}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${PLAIN}`, 'utf16le').swap16()],
  ['comments and trailing commas', `// mine\n${PLAIN.replace('"tool"]}', '"tool",], /* x */},')}`],
  ["VS Code's key", { inputs: [], servers: { café: { type: 'stdio', ...entry } } }],
  ["VS Code's settings", { mcp: { servers: { café: entry } } }],
  [
    "OpenCode's form",
    { tools: { write: false }, mcp: { café: { type: 'local', command: ['npx', '-y', 'tool'], enabled: true } } },
  ],
  ['no key at all', { café: entry }],
  [
    "other clients' keys",
    {
      theme: 'dark',
      mcpServers: { '//': 'note', café: { ...entry, alwaysAllow: [], autoApprove: [], timeout: 60, env: null } },
    },
  ],
])('reads %s', (_, content) => {
  const { servers, broken } = read(content)
  expect([servers, broken]).toEqual([read(PLAIN).servers, []])
  expect(servers).toMatchObject([{ id: 'café', launch: entry }])
})

test('fills in variables, paths and env files', () => {
  const args = ['${KEY}', '${env:KEY}', '${EMPTY:-x}', '${UNSET:-}', '${workspaceFolder}', 8080, '$KEY']
  const { servers } = read({
    mcpServers: {
      'my tool': { command: '~/bin/tool', args, cwd: 'sub', envFile: '${workspaceFolder}/keys.env', env: { B: 3 } },
      web: { type: 'streamable-http', url: 'https://example.com/${EMPTY}mcp', headers: { 'X-Key': '${KEY}' } },
    },
  })
  expect(servers).toMatchObject([
    {
      id: 'my_tool',
      launch: {
        command: `${homedir()}/bin/tool`,
        args: ['k$&', 'k$&', 'x', '', folder, '8080', '$KEY'],
        cwd: join(process.cwd(), 'sub'),
        env: { A: 'from file', B: '3' },
      },
    },
    { launch: { kind: 'http', url: 'https://example.com/mcp', headers: { 'X-Key': 'k$&' } } },
  ])
})

test("takes credentials in other clients' spellings", () => {
  const url = 'https://example.com/mcp?$select=a'
  const { servers, secrets } = read({
    mcpServers: {
      codex: {
        url,
        bearer_token_env_var: 'KEY',
        http_headers: { authorization: 'older', 'X-Team': 'blue' },
        env_http_headers: { 'X-Key': 'KEY', 'X-Absent': 'UNSET' },
      },
      opencode: { type: 'remote', url, headers: { A: 'Bearer {env:KEY}', B: `{file:${folder}/token}` } },
      gemini: { httpUrl: url, headers: { A: 'Bearer $KEY', B: 'pa$KEY', C: '$2b$10$salt' } },
      program: {
        command: 'sh',
        args: ['-c', 'run $KEY', '{env:KEY}'],
        env: { A: '$KEY' },
        env_vars: ['KEY', { name: 'UNSET' }],
      },
    },
  })
  expect(servers.map(({ launch }) => launch)).toEqual([
    { kind: 'http', url, headers: { Authorization: 'Bearer k$&', 'X-Team': 'blue', 'X-Key': 'k$&' } },
    { kind: 'http', url, headers: { A: 'Bearer k$&', B: 'filed' } },
    { kind: 'http', url, headers: { A: 'Bearer k$&', B: 'pa$KEY', C: '$2b$10$salt' } },
    {
      kind: 'stdio',
      command: 'sh',
      args: ['-c', 'run $KEY', 'k$&'],
      env: { A: 'k$&', KEY: 'k$&' },
      cwd: process.cwd(),
    },
  ])
  expect([...secrets]).toEqual([join(folder, 'token')])
})

test("reads Codex's and Gemini CLI's own files, and names the variables that they use", () => {
  const home = tempDir({
    'config.toml': 'model = "m"\n[mcp_servers.web]\nurl = "https://${HOST}/"\nbearer_token_env_var = "KEY"\n',
    'broken.toml': '[mcp_servers.web]\nurl = s3cret',
    '.gemini/settings.json': '{"mcpServers": {"db": {"command": "db", "args": ["--key=$KEY"]}}}',
  })
  const launch = (file) => readServersFile(join(home, file), { env: { KEY: 'k', HOST: 'h' }, folder }).servers[0].launch
  expect(launch('config.toml')).toEqual({ kind: 'http', url: 'https://h/', headers: { Authorization: 'Bearer k' } })
  expect(launch('.gemini/settings.json')).toMatchObject({ args: ['--key=k'] })
  expect(() => launch('broken.toml')).toThrow(/broken.toml: line 2, column 7: it is not valid TOML\.$/)
  expect(variablesUsed(join(home, 'config.toml'))).toEqual(['HOST', 'KEY'])
})

test.each([
  [{ url: 'https://example.com', bearer_token_env_var: 'UNSET' }, /UNSET is not set/],
  [{ url: 'https://example.com', headers: { A: 'Bearer $UNSET' } }, /UNSET is not set/],
  [{ url: '{env:UNSET}' }, /UNSET is not set/],
  [{ command: 'a', env: { A: '{file:absent}' } }, /does not exist/],
  [null, /must be an object/],
  [{}, /no "command" and no "url"/],
  [{ command: 'a', args: '-y s3cret' }, /"args" must be a list/],
  [{ command: 'a', env: { A: '${UNSET}' } }, /UNSET is not set/],
  [{ command: 'a', env: { A: '${input:key}' } }, /only an editor/],
  [{ command: 'a', envFile: 'absent' }, /does not exist/],
  [{ type: 'ws', url: 'ws://a' }, /"type" must be/],
  [{ url: 'localhost:3000/s3cret' }, /must start with http/],
  [{ url: 'https://me:s3cret@example.com' }, /has a password/],
  [{ url: 'https://example.com', headers: { A: 's3cret\nB' } }, /header "A"/],
  [{ command: 'a', denyTools: 'delete' }, /"denyTools" must be a list/],
  [{ command: 'a', denyTool: ['delete'] }, /"denyTool" is not known/],
  [{ command: 'a', dneyTools: ['delete'] }, /"dneyTools" is not known/],
])('the entry %j costs only itself', (bad, reason) => {
  const { servers, broken } = read({ mcpServers: { bad, good: entry } })
  expect(servers.map(({ name }) => name)).toEqual(['good'])
  expect(broken).toEqual([{ name: 'bad', reason: expect.stringMatching(reason) }])
  expect(broken[0].reason).not.toContain('s3cret')
})

test('leaves out what is disabled, and Winnow itself', () => {
  const { servers, skipped } = read({
    mcpServers: {
      a: { disabled: true },
      b: { ...entry, enabled: 'false' },
      c: { command: 'winnow', args: ['mcp'] },
      d: { command: 'npx', args: ['agent-winnow@1', 'mcp', '--root', '.', '--servers', 'x'] },
      box: { command: 'winnow', args: ['mcp', '--remote', 'box:app'], disabled: false },
    },
  })
  expect([servers, skipped].map((list) => list.map(({ name }) => name).join(''))).toEqual(['box', 'abcd'])
})

test.each([
  ['', /no "mcpServers"/],
  ['[]', /must hold an object/],
  ['{"mcpServers": []}', /must be an object/],
  ['{"mcpServers": {}\n "denyTools": []}', /line 2, column 2: comma expected/],
  ['{"mcpServers": {}, "denyTools": "a"}', /must be a list/],
  ['{"mcpServers": {}, "denyTool": ["a"]}', /is not known/],
  ['{"mcpServers": {"denyTools": ["a"]}}', /Move it up/],
  ['{"denyTools": ["a"], "mcpServers": {}, "denyTools": []}', /given twice/],
])('refuses the file %j', (content, reason) => {
  expect(() => read(content)).toThrow(reason)
})

test('an allow pattern is read narrowly, and a deny pattern widely', () => {
  const tool = { server: { name: 'git hub', id: 'git_hub' }, ownName: 'delete_repo' }
  const verdicts = (pattern) => [
    isPermitted(tool, [{ allow: [pattern], deny: [] }]),
    isPermitted(tool, [{ deny: [pattern] }]),
  ]
  for (const pattern of [
    '*',
    'delete_repo',
    'del*_*o',
    'git_hub',
    'mcp__git_hub',
    'git hub/*',
    'mcp__git_hub__delete_*',
    '*__*repo',
  ])
    expect([pattern, verdicts(pattern)]).toEqual([pattern, [true, false]])
  for (const pattern of ['git*', 'DELETE_REPO']) expect(verdicts(pattern)).toEqual([false, false])
  for (const pattern of ['delete', 'other__*', 'delete_repo*o']) expect(verdicts(pattern)).toEqual([false, true])
  expect(isPermitted(tool, [{ allow: [], deny: [] }])).toBe(false)
})
