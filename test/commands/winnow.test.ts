import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { runWinnowCommand } from '../../src/commands/winnow.js'
import { createRuntime } from '../../src/conversation/runtime.js'
import { winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'

function setUp({ host = 'dsh', files, hostConfig, env, ...context } = {}) {
  const home = tempDir(files)
  const runtime = createRuntime({ host, hostConfig, env: { WINNOW_HOME: home, ...env }, onWarning() {} })
  const type = (input) => runWinnowCommand({ runtime, ...context }, input)
  return {
    home,
    runtime,
    type,
    text: async (input) => (await type(input)).text,
    json: async (input) => JSON.parse((await type(input)).text),
  }
}

afterEach(() => vi.useRealTimers())

describe('stats', () => {
  it('names what saved most, what cost most and saved least, and what was recalled', async () => {
    const { runtime, text, json } = setUp({ conversation: 'a' })
    const call = { feature: 'condense', conversation: 'a' }
    runtime.ledger.record({ ...call, program: 'pytest', before: 20_000, after: 1000 })
    runtime.ledger.record({ ...call, program: 'cat', before: 9000, after: 9000, conversation: 'b' })
    runtime.ledger.record({ ...call, program: 'make\x1b[2J', original: 'a'.repeat(16), before: 1000, after: 400 })
    runtime.ledger.record({ feature: 'recall', original: 'a'.repeat(16), before: 0, after: 1000 })
    runtime.ledger.recordSkill({ name: '部署', door: 'typed' })
    runtime.ledger.recordRequest({ conversation: 'a', uncached: 25_000, cached: 75_000, output: 9 })
    expect(await text('stats')).toMatchInlineSnapshot(`
      "This conversation: −36% of input cost · saved 18.6k tokens (estimated), in 2 calls.
      Of only the output and schemas that Winnow handled: −89%.

      Feature   Calls  Without   With   Saved  Of handled
      condense      2   21,000  2,400  18,600        −89%

      All conversations: −36% of input cost · saved 18.6k tokens (estimated), in 3 calls.
      That share leaves out 1 conversation with no reported request: see "winnow audit".
      Of only the output and schemas that Winnow handled: −62%.

      Feature   Calls  Without    With   Saved  Of handled
      condense      3   30,000  11,400  18,600        −62%

      Saved most  Calls  Without   With   Saved  Of handled
      pytest          1   20,000  1,000  19,000        −95%

      Cost most, saved least  Calls  Without   With  Saved  Of handled
      cat                         1    9,000  9,000      0          0%
      make�[2J                    1    1,000  1,400   -400        +40%

      Most often recalled  Calls  Recalls  Tokens
      make�[2J                 1        1   1,000

      Skill  Uses  Errors  By tool  Typed
      部署      1       0        0      1

      "Without" is what the host would have shown of the output and schemas that Winnow handles.
      "With" includes markers, recalls and Winnow's own schemas. Each token counts once.
      Input cost is that of whole conversations, request by request, with cached tokens at audit.cacheReadPrice.

      The provider's own count:
        100,000 input tokens in 1 request, 75% of them from its cache"
    `)
    expect(await json('stats --json')).toMatchObject({
      estimated: true,
      features: { condense: { calls: 3, savedTokens: 18_600 }, defer: { calls: 0, savedTokens: 0 } },
      conversation: { calls: 2 },
    })
    expect((await json('stats --conversation=b --json')).calls).toBe(1)
  })

  it('says so when there is nothing, and writes nothing', async () => {
    const { home, text } = setUp()
    expect(await text('stats')).toContain('No savings have been recorded yet')
    expect(await text('gain')).toContain('Nothing was recorded')
    expect(readdirSync(home)).toEqual([])
  })
})

it('charts gain by local day, with a loss as a loss', async () => {
  const { runtime, text, json } = setUp()
  for (const [day, hour, after] of [
    [1, 12, 0],
    [8, 0, 2000],
    [9, 23, 7000],
    [11, 12, 12_000],
  ]) {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(2026, 2, day, hour, 30) })
    runtime.ledger.record({ feature: 'condense', before: 10_000, after })
  }
  expect(await text('gain --days 7')).toMatchInlineSnapshot(`
    "Last 7 days: saved 9.0k tokens (estimated)

    Day         Calls   Saved  Of handled
    2026-03-08      1   8,000        −80%  ██████████████████████████████
    2026-03-09      1   3,000        −30%  ███████████▎
    2026-03-10      0       0
    2026-03-11      1  -2,000        +20%  ░░░░░░░░"
  `)
  expect((await json('gain --json')).days).toHaveLength(14)
})

describe('on and off', () => {
  it('are saved, act at once, and say what waits for the next conversation', async () => {
    const { runtime, text } = setUp({ tools: () => ({ declared: ['recall'], deferred: [] }) })
    expect(await text('off UI, condense')).toBe('ui is off.\ncondense is off.')
    expect(runtime.enabled('ui')).toBe(false)
    expect(await text('on condense')).toBe('condense is on.')
    for (const input of ['on find', 'off defer', 'off pins']) expect(await text(input)).toContain('next conversation')
    expect(await setUp({ tools: () => ({ declared: [], deferred: [] }) }).text('on evict')).toContain(
      'next conversation',
    )
  })

  it.each([
    ['pi', [], true],
    ['pi', ['grep'], false],
    ['dsh', [], false],
  ])('in %s with the tools %j, search waits for the next conversation: %s', async (host, declared, waits) => {
    const { text } = setUp({ host, tools: () => ({ declared, deferred: [] }) })
    expect(await text('off search')).toBe('search is off.')
    expect((await text('on search')).includes('began without the grep tool')).toBe(waits)
  })

  it('say which layer overrides them', async () => {
    const { text } = setUp({ hostConfig: { find: true }, env: { WINNOW_DISABLE: 'ui' } })
    expect(await text('off find')).toContain("stays on here because the host's plugin config overrides")
    expect(await text('on ui')).toContain('stays off here because WINNOW_DISABLE overrides')
    expect(await text('')).toMatch(/^Off .*; ui \(by WINNOW_DISABLE\)$/m)
  })
})

it.each([
  ['stast', 'Did you mean "stats"?'],
  ['constructor', 'There is no command'],
  ['off condnse ui', 'Did you mean "condense"?'],
  ['on', 'Name a feature'],
  ['stats --jsno', 'Did you mean --json?'],
  ['gain --days 0', 'from 1 to'],
  ['gain --days', 'needs a value'],
  ['status now', 'Unexpected argument "now"'],
  ['recall nope', 'is not a recall id'],
  ['explain', 'Give a command'],
])('answers "%s" with an error, and changes nothing', async (input, advice) => {
  const { home, type } = setUp()
  expect(await type(input)).toEqual({ kind: 'error', text: expect.stringContaining(advice) })
  expect(existsSync(join(home, 'config.json'))).toBe(false)
})

it('shows an original to the user at no cost', async () => {
  const { runtime, text, json } = setUp()
  const id = await runtime.recall.put('one\ntwo 2\nthree\n')
  expect(await text(`recall ${id}`)).toBe('one\ntwo 2\nthree\n')
  expect(await text(`recall ${id} --grep "o \\d"`)).toBe('2:two 2\n')
  expect((await json('stats --json')).recalls).toBe(0)
})

it.each([
  ['--json git log --grep "a b"', 'git log --grep "a b"'],
  ['"git status" --json', 'git status'],
  ["--json 'gh pr list --json'", 'gh pr list --json'],
])('explains %s as one shell command', async (input, command) => {
  expect((await setUp().json(`explain ${input}`)).command).toBe(command)
})

it('shows the state of the index', async () => {
  const status = {
    engine: 'local',
    index: 'ready',
    freshness: 'watch',
    files: 5200,
    indexBytes: 2 ** 21,
    cacheBytes: 0,
  }
  expect(await setUp({ search: () => status }).text('status')).toContain('ready: 5,200 files, 2.0 MB of memory')
})

describe('doctor', () => {
  const troubles = ({ checks }) => checks.filter(({ status }) => status !== 'ok')

  it('passes on a sound installation, leaves no record, and warns of an untested host', async () => {
    const { json } = setUp({ hosts: async () => [{ name: 'DSH', version: '0.2.1', tested: ['0.1.0-rc.8'] }] })
    const report = await json('doctor --json')
    expect(report.ok).toBe(true)
    expect(troubles(report)).toMatchObject([
      { name: 'host', detail: expect.stringContaining('0.2.1, which is not a tested') },
    ])
    expect((await json('stats --json')).calls).toBe(0)
  })

  it('gives a fix for each failure', async () => {
    const endpoint = createServer((_request, response) => response.writeHead(401).end())
    await new Promise((resolve) => endpoint.listen(0, '127.0.0.1', resolve))
    const filter = { command: 'x', drop: ['noise'], examples: [{ output: 'noise', keeps: ['noise'] }] }
    const embeddings = { url: `http://127.0.0.1:${endpoint.address().port}` }
    const config = { rtk: true, serach: false, condense: { filters: { mine: filter } }, defer: { embeddings } }
    const files = { 'config.json': JSON.stringify(config), recall: 'a file', ledger: 'a file' }
    const { type } = setUp({ files, env: { PATH: tempDir() } })
    const { kind, text } = await type('doctor --json')
    endpoint.close()
    const failures = troubles(JSON.parse(text))
    expect(kind).toBe('error')
    expect(failures.map(({ name }) => name)).toEqual(['settings', 'store', 'ledger', 'filters', 'rtk', 'ranking'])
    for (const { fix } of failures) expect(fix).toMatch(/\w/)
  })
})

it('works the same from a shell', async () => {
  const env = { WINNOW_HOME: tempDir({ 'config.json': '// mine\n{"fnid": true}' }) }
  const input = Array.from({ length: 500 }, (_, at) => `fetched item ${at}\n`).join('')
  await winnow(['condense', '--command', './sync --token hunter2'], { env, input })
  const [stats, off, doctor, mistake, help] = await Promise.all(
    [['stats', '--json'], ['off', 'ui'], ['doctor'], ['gain', 'x'], ['tools', '--help']].map((args) =>
      winnow(args, { env }),
    ),
  )
  expect(Object.keys(JSON.parse(stats.stdout).programs)).toEqual(['sync'])
  expect(stats.stderr).toContain('Did you mean "find"?')
  expect([stats, off, doctor, mistake, help].map(({ exitCode }) => exitCode)).toEqual([0, 0, 1, 2, 0])
  expect(readFileSync(join(env.WINNOW_HOME, 'config.json'), 'utf8')).toMatch(/^\/\/ mine\n.*"fnid".*"ui":false/s)
})

it('shows a result that was tidied and got pointers as one recent call', async () => {
  const { runtime } = setUp()
  const call = { conversation: 'a', program: 'read' }
  runtime.ledger.record({ ...call, feature: 'dedupe', before: 2000, after: 300 })
  runtime.ledger.record({ ...call, feature: 'tidy', before: 400, after: 0 })
  expect((await runtime.savings('a')).recent).toMatchObject([{ before: 2400, after: 300 }])
})

it('says that nothing is shortened in a conversation that has no recall tool', async () => {
  const withTools = (...declared) => setUp({ tools: () => ({ declared, deferred: [] }) })
  expect(await withTools('bash', 'recall').text('tools')).toMatch(/^Output is condensed.*dedupe: .*tidy: /s)
  const minimal = withTools('bash')
  expect(await minimal.text('tools')).toMatch(/^Output is not condensed(?!.*dedupe).*Minimal mode/s)
  expect(await minimal.text('explain npm test')).toContain('Minimal mode')
  expect(await minimal.text('on tidy')).toContain('waits for the next conversation')
})
