import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { run } from '../harness/process.js'
import { WINNOW_BIN, winnow } from '../support/cli.js'
import { tempDir, writeTree } from '../support/files.js'
import { connect, MOCK, mock, realServer, serversFile, textOf, VERSIONS } from '../support/mcp/client.js'

const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 })

function notes() {
  const NOTES = join(tempDir(), 'notes')
  const lines = () => (existsSync(NOTES) ? readFileSync(NOTES, 'utf8').trim().split('\n') : [])
  const pids = () => lines().flatMap((line) => (line.startsWith('pid ') ? [Number(line.slice(4))] : []))
  return { env: { NOTES }, lines, pids }
}

/** An orphan may stay a zombie where nothing reaps it. */
const isRunning = async (pid) => /^\s*[^Z\s]/.test((await run('ps', ['-o', 'stat=', '-p', String(pid)])).stdout)

describe.each(VERSIONS)('protocol %s', (version) => {
  test('fronts two real servers, and survives one being killed mid-call', async () => {
    const folder = tempDir({
      'a.txt': 'hello\n',
      'note-pid.cjs': 'require("fs").appendFileSync(process.env.NOTES, `pid ${process.pid}\\n`)',
    })
    const noted = notes()
    const file = serversFile({
      everything: {
        command: process.execPath,
        args: ['-r', join(folder, 'note-pid.cjs'), await realServer('everything')],
        env: noted.env,
      },
      files: { command: process.execPath, args: [await realServer('filesystem'), folder] },
    })
    const mcp = await connect(['--servers', file], { version })
    expect(mcp.client.getNegotiatedProtocolVersion()).toBe(version)
    const { tools } = await mcp.client.listTools()
    expect(tools.map(({ name }) => name)).toEqual(['grep', 'find', 'ls', 'recall', 'tool_search', 'tool_call'])
    expect(tools.filter((tool) => !tool.annotations.readOnlyHint).map(({ name }) => name)).toEqual(['tool_call'])
    expect(tools[4].description).toContain('everything, files')

    expect(textOf(await mcp.through('everything__get-sum', { a: 2, b: 3 }))).toContain('5')
    const read = () => mcp.through('mcp__files__read_text_file', { path: join(folder, 'a.txt') })
    expect(await read()).toMatchObject({ content: [{ text: 'hello\n' }], structuredContent: { content: 'hello\n' } })
    expect(await mcp.search('sum of two numbers')).toContain('## mcp__everything__get-sum')
    expect((await mcp.through('get-tiny-image')).content).toContainEqual(
      expect.objectContaining({ type: 'image', mimeType: 'image/png' }),
    )
    expect(await mcp.through('read_text_file', { path: join(folder, 'absent') })).toMatchObject({ isError: true })
    expect(textOf(await mcp.through('get-sum', { a: 'two' }))).toMatch(/was not run[\s\S]*Arguments: /)

    const progress = []
    const onprogress = (step) => progress.push(step) === 2 && process.kill(noted.pids().at(-1), 'SIGKILL')
    const killed = await mcp.through('trigger-long-running-operation', { duration: 60, steps: 600 }, { onprogress })
    expect(progress[0]).toEqual({ progress: 1, total: 600 })
    expect([killed.isError, textOf(killed)]).toEqual([
      true,
      expect.stringMatching(/"everything" failed during the call: it was ended by SIGKILL/),
    ])
    expect(textOf(await read())).toBe('hello\n')
    expect(await mcp.search('get-sum')).toContain('## mcp__everything__get-sum')
    const starts = noted.pids().length
    const echoes = await Promise.all(['a', 'b'].map((message) => mcp.through('echo', { message })))
    expect(echoes.map(textOf)).toEqual(['Echo: a', 'Echo: b'])
    expect(noted.pids()).toHaveLength(starts + 1)
    expect((await mcp.client.listTools(undefined, { cacheMode: 'bypass' })).tools).toEqual(tools)

    await mcp.client.close()
    await soon(async () => expect(await isRunning(noted.pids().at(-1))).toBe(false))
  })

  test('follows pages and changes, passes errors and cancellation on, and condenses', async () => {
    const noted = notes()
    const name = version === VERSIONS[0] ? 'some-client' : 'claude-code'
    const mcp = await connect(['--servers', serversFile({ mock: mock('plain', { env: noted.env }) })], {
      version,
      name,
    })
    await mcp.client.listTools()
    await mcp.through('mock__grow', { name: 'announced' })
    expect(await mcp.search('')).toContain('mcp__mock__*: announced crash delete_all env fail grow hang logs refuse')
    expect(await mcp.search('logs')).toContain('Guidance: Tidy up')
    await mcp.through('grow', { name: 'unannounced', quietly: true })
    expect(textOf(await mcp.through('mock__unannounced'))).toBe('unannounced ran')

    expect(await mcp.through('fail')).toMatchObject({ content: [{ type: 'text', text: 'no such row' }], isError: true })
    expect(textOf(await mcp.through('refuse'))).toBe('MCP error -32001: quota is spent\n{"retryAfter":5}')
    const abort = new AbortController()
    await expect(mcp.through('hang', {}, { signal: abort.signal, onprogress: () => abort.abort() })).rejects.toThrow()
    await soon(() => expect(noted.lines()).toContain('cancelled'))

    expect(textOf(await mcp.through('crash'))).toMatch(/exited with code 7.*not repeated/)
    const { content } = await mcp.through('logs')
    expect(noted.lines().filter((line) => line === 'call crash')).toHaveLength(1)
    expect(content[1]).toEqual({ type: 'image', data: 'AAAA', mimeType: 'image/png' })
    expect(content[0].text).toContain('ERROR disk quota exceeded')
    expect(content[0].text.length).toBeLessThan(5000)
    const [, id] = /recall ([0-9a-f]{16})/.exec(content[0].text)
    expect(await mcp.text('recall', { id, lines: '1234' })).toContain('INFO synced item 1233')

    const stats = await winnow(['stats', '--json'], { env: { WINNOW_HOME: mcp.home } })
    expect(JSON.parse(stats.stdout).features.condense.savedTokens).toBeGreaterThan(10_000)
    const ledger = readFileSync(join(mcp.home, 'ledger', `${new Date().toISOString().slice(0, 10)}.jsonl`), 'utf8')
    expect(/"feature":"defer".*"before":[1-9]/.test(ledger)).toBe(name === 'some-client')
  })
})

test('bad, dead and silent servers are named, and hold up neither the handshake nor the rest', async () => {
  const silent = notes()
  const file = serversFile({
    good: mock('plain', { env: { GIVEN: '${TOKEN}' }, cwd: '..' }),
    silent: mock('silent', { env: silent.env }),
    dead: mock('dead'),
    unlisted: mock('unlisted'),
    missing: { command: 'no-such-program-here' },
    invalid: { args: [] },
  })
  const root = tempDir({ 'sub/.keep': '' })
  const mcp = await connect(['--servers', file], {
    cwd: join(root, 'sub'),
    env: { TOKEN: 't0k', OTHER_KEY: 'private' },
  })
  expect((await mcp.client.listTools()).tools).toHaveLength(6)
  const { env, cwd } = JSON.parse(textOf(await mcp.through('good__env')))
  expect([env.GIVEN, env.OTHER_KEY, env.PATH, cwd]).toEqual(['t0k', undefined, process.env.PATH, root])
  const answer = await mcp.search('logs')
  for (const part of [
    '## mcp__good__logs',
    '"silent" is still starting',
    '"dead" is unavailable: it exited with code 3',
    '"unlisted" is unavailable: it did not list its tools (offline)',
    'no-such-program-here was not found',
    '"invalid" is not set up correctly',
  ])
    expect(answer).toContain(part)
  expect(textOf(await mcp.through('dead__logs'))).toContain('exited with code 3')
  await mcp.client.close()
  await soon(async () => expect(await isRunning(silent.pids()[0])).toBe(false))
})

test('every list binds search and call alike, and a broken one stops both', async () => {
  const noted = notes()
  const file = serversFile(
    {
      a: mock('plain', { env: noted.env, disabledTools: ['crash'] }),
      b: mock('plain', { allowTools: ['logs', 'delete_all'] }),
    },
    { denyTools: ['delete_*'] },
  )
  const mcp = await connect(['--servers', file, '--root', join(file, '..'), '--deny-tool', 'a__hang,refuse'])
  for (const name of ['mcp__a__delete_all', 'a__delete_all', ' a__crash ', 'delete_all', 'A__HANG', 'b__env'])
    expect(await mcp.through(name)).toMatchObject({ isError: true })
  expect(noted.lines().filter((line) => line.startsWith('call'))).toEqual([])
  expect(await mcp.search('')).toContain('mcp__a__*: env fail grow logs\nmcp__b__*: logs')
  for (const query of ['delete all', 'mcp__a__delete_all', 'a', 'logs'])
    expect(await mcp.search(query)).not.toContain('delete_all')
  expect(await mcp.text('ls')).toBe('(empty directory)')

  writeTree(mcp.home, { 'config.json': '{"mcp": {"allowTools": ["b"]}}' })
  expect(textOf(await mcp.through('a__env'))).toContain('lists forbid it')
  writeTree(mcp.home, { 'config.json': '{"mcp": {"denyTools": "env"}}' })
  expect(textOf(await mcp.through('a__env'))).toContain('"mcp.denyTools" must be a list')
  expect(await mcp.search('env')).toContain('"mcp.denyTools" must be a list')
})

test('--check reports, stops a loop, and ends a stubborn server behind a shell', async () => {
  const noted = notes()
  const file = join(tempDir(), 'servers.json')
  const mcpServers = {
    stubborn: {
      command: 'sh',
      args: ['-c', '"$0" "$1" stubborn; true', process.execPath, MOCK],
      env: noted.env,
      allowTools: ['logs'],
    },
    self: { command: process.execPath, args: [WINNOW_BIN, 'mcp', '--servers', file] },
    wrapped: {
      command: 'sh',
      args: ['-c', 'exec "$0" "$1" $MODE --servers "$2"', process.execPath, WINNOW_BIN, file],
      env: { MODE: 'mcp' },
    },
  }
  writeTree(join(file, '..'), { 'servers.json': JSON.stringify({ mcpServers }) })
  const { stdout, stderr, exitCode } = await winnow(['mcp', '--servers', file, '--check'])
  expect(stdout).toMatch(
    /^stubborn: ready\n {2}tools \(1\): logs\n {2}withheld \(7\).*\nwrapped: failed.*\nself: skipped, because it is Winnow itself\n$/,
  )
  expect(stderr).toContain('starts a gateway for that same file')
  expect([exitCode, noted.pids().length]).toEqual([1, 1])
  await soon(async () => expect(await isRunning(noted.pids()[0])).toBe(false))
})
