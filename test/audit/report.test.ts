import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { presenterFor, replayRuntime } from '../../src/audit/replay/seams.js'
import { createRuntime } from '../../src/conversation/runtime.js'
import { BROWSER, launchBrowser } from '../support/browser.js'
import { winnow } from '../support/cli.js'
import { tempDir } from '../support/files.js'
import { at, auditFiles, buildLog, claudeLines, codexLines, jsonl, START } from '../support/transcripts.js'

const { user, reply, call, tools, line } = claudeLines('a')
const words = (count) => 'the '.repeat(count)
const close = (value) => expect.toSatisfy((found) => Math.abs(found / value - 1) < 0.03)

afterEach(() => vi.useRealTimers())

describe('pricing', () => {
  const conversation = jsonl(
    tools('Read', 'Bash', 'Workflow', 'mcp__wiki__search', 'mcp__tracker__list', 'mcp__tracker__close'),
    call('m1', [0, 0, 10_000, 10], 'Read', { file_path: '/a.ts' }, words(4000)),
    call('m2', [0, 10_000, 4010, 10], 'Bash', { command: 'cd src && rg word' }, words(1000)),
    call('m3', [0, 14_010, 1010, 510], 'mcp__tracker__list', {}, words(2000)),
    reply('m4', [0, 0, 17_530, 10], { minutes: 20 }),
  )

  it('charges each part for every request that carried it, at the price of its place in the cache', async () => {
    const report = await auditFiles({ 'a.jsonl': conversation })
    expect(report.cost).toBe(Math.round(1.25 * (10_000 + 4010 + 1010 + 17_530) + 0.1 * 24_010))
    expect(report.split).toMatchObject({
      prompt: 10_000 * 2.7,
      reads: close(4010 * 2.6),
      searches: close(1010 * 2.5),
      mcp: close(2000 * 1.25),
      shell: 0,
    })
    expect(report.split.reasoning).toBeGreaterThan(500)
    expect(report.dearestResults[0]).toMatchObject({ tool: 'Read', target: '/a.ts', tokens: close(4000) })
    expect(report.cacheExpiry).toEqual({ requests: 1, tokens: 15_020, cost: Math.round(15_020 * 1.15) })
    expect(report.unused.map(({ name, requests }) => [name, requests]).sort()).toEqual([
      ['Workflow', 4],
      ['wiki', 4],
    ])
    expect(report.advice[0]).toMatchObject({
      command: 'winnow trim claude',
      cost: close(report.unused[0].cost + report.unused[1].cost),
    })
  })

  it('takes the prices from the settings', async () => {
    const home = tempDir({
      'config.json': '{"audit": {"cacheReadPrice": 0.5, "cacheWritePrice": 1, "hourCacheWritePrice": 3}}',
    })
    const more = { cache_creation: { ephemeral_1h_input_tokens: 30 } }
    const { cost } = await auditFiles({ 'a.jsonl': jsonl(reply('m', [1, 1000, 100, 9], { more })) }, { home })
    expect(cost).toBe(1 + 500 + 70 + 90)
  })

  it('divides exactly the recorded cost, however a context grows and shrinks', async () => {
    const step = fc.record({
      input: fc.nat(60_000),
      hit: fc.nat(100),
      output: fc.nat(3000),
      text: fc.nat(3000),
      compacts: fc.nat(7),
    })
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 12 }), async (steps) => {
      const lines = steps.map(({ input, hit, output, text, compacts }, index) => {
        const cached = Math.floor((input * hit) / 100)
        const boundary = compacts === 0 ? [line({ type: 'system', subtype: 'compact_boundary' })] : []
        return [call(`m${index}`, [0, cached, input - cached, output], 'Read', {}, words(text)), boundary]
      })
      const { split, cost } = await auditFiles({ 'a.jsonl': jsonl(lines) })
      expect(Math.min(...Object.values(split))).toBeGreaterThanOrEqual(0)
      expect(Math.abs(Object.values(split).reduce((a, b) => a + b) - cost)).toBeLessThan(4)
    })
    await fc.assert(property, { seed: 1, numRuns: 120 })
  })

  it('advises compacting only where a context was long or a pause dear', async () => {
    const long = Array.from({ length: 60 }, (_, index) => reply(`m${index}`, [0, index * 5000 + 15_000, 5000, 9]))
    const { advice } = await auditFiles({ 'a.jsonl': jsonl(long, reply('late', [0, 0, 320_000, 9], { minutes: 90 })) })
    expect(advice.map(({ change, command, atMost }) => [change, command, atMost])).toEqual([
      ['Compact when the context passes 150k tokens', '/compact', true],
      ['Compact before a break, while the cache is still warm', '/compact', true],
    ])
  })
})

describe('what Winnow saves', () => {
  const log = buildLog(900)
  const built = jsonl(
    call('m1', [10_000, 0, 0, 9], 'Bash', { command: 'cargo build' }, log),
    reply('m2', [11_000, 10_000, 0, 9], { minutes: 2 }),
    reply('m3', [10, 21_000, 0, 9], { minutes: 3 }),
  )

  it('is replayed with only the levers of each host, and leaves nothing behind', async () => {
    const { meta, item, record } = codexLines
    const codex = (name, args) =>
      jsonl(
        meta(name),
        item({ type: 'function_call', call_id: '1', name, arguments: args }),
        record(`${name}1`, [10_000, 0, 9]),
        item({
          type: 'function_call_output',
          call_id: '1',
          output: `Chunk ID: a\nWall time: 1 seconds\nProcess exited with code 0\nOutput:\n${log}`,
        }),
        record(`${name}2`, [21_000, 10_000, 9]),
      )
    const home = tempDir()
    const share = async (host, text) =>
      (await auditFiles({ 'a.jsonl': text }, { home, replay: 'all' })).hosts[host].wouldSave.share
    expect(await share('claude', built)).toBeGreaterThan(0.3)
    expect(await share('codex', codex('exec_command', '{"cmd":"cargo build"}'))).toBeGreaterThan(0.3)
    expect(await share('codex', codex('exec', 'text(await tools.exec_command({cmd:"cargo build"}))'))).toBe(0)
    expect(readdirSync(home)).toEqual([])
  })

  it.each(['gemini', 'copilot'])('includes tidying in %s, which gets no pointers', async (host) => {
    const presenter = presenterFor(replayRuntime(tempDir()), host, '1')
    const text = Array.from({ length: 60 }, (_, n) => `src/billing/invoice.ts:${n + 1}:const total${n} = 0`).join('\n')
    const result = { type: 'result', tool: 'bash', args: {}, command: 'grep -rn total src', exitCode: 0, text }
    const [first, second] = [await presenter.present(result, 0), await presenter.present(result, 1)]
    expect(first.text.split('invoice.ts')).toHaveLength(2)
    expect(second).toEqual(first)
  })

  it('is taken from the ledger once it is installed, and priced like the rest', async () => {
    const home = tempDir()
    vi.useFakeTimers({ toFake: ['Date'], now: START + 60_000 })
    createRuntime({ host: 'claude', home }).ledger.record({
      feature: 'condense',
      conversation: 'a',
      before: 3000,
      after: 1000,
    })
    vi.useRealTimers()
    const report = await auditFiles({ 'a.jsonl': built }, { home, replay: 'all' })
    expect(report.hosts.claude.didSave).toEqual({
      cost: 2200,
      share: close(2200 / (report.cost + 2200)),
      conversations: 1,
    })
    expect(report.advice.map(({ command }) => command)).not.toContain('winnow install claude')
  })
})

describe('the command', () => {
  const today = claudeLines('today', { timestamp: new Date().toISOString(), cwd: '/work/blog/site' })
  const TAG = '<img src=x onerror=alert(1)>'
  const HOME = tempDir({
    '.claude/projects/p/a.jsonl': jsonl(
      tools(TAG),
      user('go'),
      call('m1', [9000, 0, 0, 9], 'Bash', { command: `deploy --key hunter2 ${TAG}\x1b[2J` }, words(900)),
      reply('m2', [900, 9000, 0, 9]),
    ),
    '.claude/projects/p/memory/notes.md': 'Not a transcript.',
    '.claude/projects/q/b.jsonl': `${jsonl(today.reply('m3', [500, 0, 0, 9]))}{"cut`,
    '.codex/archived_sessions/rollout.jsonl': jsonl(codexLines.meta('c'), codexLines.record('r', [700, 0, 9])),
  })
  const places = [
    'CLAUDE_CONFIG_DIR',
    'CODEX_HOME',
    'DSH_HOME',
    'PI_CODING_AGENT_DIR',
    'GEMINI_CLI_HOME',
    'XDG_DATA_HOME',
    'XDG_CONFIG_HOME',
  ]
  const env = { HOME, USERPROFILE: HOME, ...Object.fromEntries(places.map((name) => [name, ''])) }
  const audit = (...args) => winnow(['audit', ...args], { env })

  it.each([
    [[], 20_100],
    [['--days', '1'], 500],
    [['--host', 'Codex,pi'], 700],
    [['--project', 'blog'], 500],
    [['--project', '/work/shop/'], 19_600],
    [['--project', '/work/sho'], 0],
  ])('finds the transcripts itself, and narrows them by %j', async (args, input) => {
    expect(JSON.parse((await audit('--json', ...args)).stdout).tokens.input).toBe(input)
  })

  it('prints a report that names bad files, ends with advice, and cannot steer the terminal', async () => {
    const { stdout, stderr, exitCode } = await audit()
    expect([exitCode, stderr]).toEqual([0, ''])
    expect(stdout).toMatch(
      new RegExp(
        `^3 conversations and 4 requests, ${at().slice(0, 7)}.*Where the cost goes.*b\\.jsonl: its last line is cut short\\n\\nWhat would save most\\n`,
        's',
      ),
    )
    expect(stdout).not.toContain('\x1b')
  })

  it.each([
    [['nowhere'], 'There is no file or folder "nowhere"'],
    [['--host', 'cluade'], 'Did you mean "claude"?'],
    [['--days', '0'], 'from 1 to'],
    [['--html', join(HOME, '.claude/projects/p/a.jsonl')], 'would overwrite'],
    [['--html', join(HOME, 'none/page.html')], 'its folder does not exist'],
  ])('refuses bad arguments (%#)', async (args, message) => {
    expect(await audit(...args)).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) })
  })

  it('writes a page that loads nothing, keeps text as text, fits a phone and follows the theme', async ({ skip }) => {
    const [plain, detailed] = [join(HOME, 'plain.html'), join(HOME, 'detailed.html')]
    await Promise.all([audit('--html', plain), audit('--html', detailed, '--details')])
    expect(readFileSync(plain, 'utf8')).not.toMatch(/hunter2|\/work\/|b\.jsonl|<script|<link|<img|url\(/)
    skip(!BROWSER && !process.env.CI, 'Chromium is not on PATH')
    const browser = await launchBrowser()
    try {
      const page = await browser.newPage({ viewport: { width: 390, height: 800 } })
      await page.setContent(readFileSync(detailed, 'utf8'))
      expect(await page.locator('main').textContent()).toContain(`deploy --key hunter2 ${TAG}`)
      expect(await page.locator('img').count()).toBe(0)
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390)
      const brightness = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)))
      expect(await brightness()).toBeGreaterThan(200)
      await page.emulateMedia({ colorScheme: 'dark' })
      expect(await brightness()).toBeLessThan(50)
    } finally {
      await browser.close()
    }
  })
})
