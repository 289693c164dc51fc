import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { ROOT } from '../../scripts/paths.js'
import { followSavings } from '../../src/store/ledger/follow.js'
import { ledgerFile, ledgerFolder } from '../../src/store/ledger/record.js'
import { summarize } from '../../src/store/ledger/summarize.js'
import { openLedger } from '../../src/store/ledger.js'
import { runOk } from '../harness/process.js'
import { tempDir } from '../support/files.js'
import { ON_WINDOWS } from '../support/platform.js'

const ID = '0123456789abcdef'
const CALL = { feature: 'condense', conversation: 'a', program: 'npm', before: 1000, after: 100 }
const USAGE = { conversation: 'a', uncached: 10, cached: 90, output: 5 }

function setUp(home = tempDir(), host = 'dsh') {
  const ledger = openLedger(home, host, (error) => expect.fail(String(error)))
  return { home, ledger, file: ledgerFile(home, new Date()) }
}

afterEach(() => vi.useRealTimers())

describe('the sums', () => {
  it('charge a recall to the feature, program and conversation that caused it, from any host on any day', async () => {
    const { home, ledger } = setUp()
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3 * 86_400_000 })
    ledger.record({ ...CALL, original: ID })
    vi.useRealTimers()
    const shell = setUp(home, 'cli').ledger
    for (const original of [ID.toUpperCase(), `${ID}99`, 'f'.repeat(16)]) {
      shell.record({ feature: 'recall', original, before: 0, after: 600 })
    }
    const summary = await summarize(home)
    const loss = { calls: 1, recalls: 2, recalledTokens: 1200, savedTokens: -300 }
    expect(summary).toMatchObject({ savedTokens: -900, features: { condense: loss }, programs: { npm: loss } })
    expect(summary.features.recall.savedTokens).toBe(-600)
    expect(Object.keys(summary.days)).toHaveLength(2)
    expect(summary.hosts).toMatchObject({ dsh: { savedTokens: 900 }, cli: { savedTokens: -1800 } })
    expect((await summarize(home, { conversation: 'a' })).savedTokens).toBe(-300)
    expect((await summarize(home, { since: Date.now() - 60_000 })).calls).toBe(0)
  })

  it.each([false, true])('count a saving in the requests that carried it (reported late: %s)', async (late) => {
    const { home, ledger } = setUp()
    // The third request follows a compaction, and the last makes no call.
    const requests = [
      [1000, 0, 900],
      [500, 1000, 40],
      [300, 0, 7],
      [100, 300, 0],
    ]
    for (const [uncached, cached, saved] of requests) {
      const steps = [
        () => ledger.recordRequest({ conversation: 'a', uncached, cached, output: 1, late }),
        () => ledger.record({ ...CALL, before: saved + 100 }),
      ]
      for (const step of late ? steps.reverse() : steps) step()
    }
    expect((await summarize(home)).spared).toEqual({ uncachedTokens: 907, cachedTokens: 0 })
    ledger.recordRequest({ conversation: 'a', uncached: 10, cached: 400, output: 1, late })
    expect((await summarize(home)).spared).toEqual({ uncachedTokens: 907, cachedTokens: 7 })
  })

  it('count schemas once a conversation, across a restart, and their repeats apart', async () => {
    const { home } = setUp()
    for (const { ledger } of [setUp(home), setUp(home)]) {
      for (let request = 0; request < 2; request++) {
        ledger.record({ kind: 'prefix', feature: 'defer', conversation: 'a', before: 5000, after: 200 })
        ledger.record({
          kind: 'prefix',
          feature: 'defer',
          program: 'tool_call',
          conversation: 'a',
          before: 0,
          after: 50,
        })
        ledger.recordRequest(USAGE)
      }
    }
    expect(await summarize(home)).toMatchObject({
      calls: 0,
      savedTokens: 4750,
      cachedSchemas: { requests: 3, savedTokens: 3 * 4750 },
      provider: { requests: 4, uncachedInputTokens: 40, cachedInputTokens: 360, outputTokens: 20 },
    })
  })

  it('count overhead against its feature but not as a call, and skills by door', async () => {
    const { home, ledger } = setUp()
    ledger.record({ kind: 'overhead', feature: 'pins', before: 0, after: 40 })
    ledger.recordSkill({ name: 'deploy', door: 'tool', failed: true })
    ledger.recordSkill({ name: 'deploy', door: 'typed' })
    const { features, skills } = await summarize(home)
    expect(features.pins).toMatchObject({ calls: 0, savedTokens: -40 })
    expect(skills).toEqual({ deploy: { uses: 2, errors: 1, byTool: 1, typed: 1 } })
  })

  it('keep any name as it is', async () => {
    const { home, ledger } = setUp()
    const names = ['__proto__', 'constructor', '构建', 'a"b\\c\nd', '<b>']
    for (const program of names) ledger.record({ ...CALL, program, after: Number.NaN })
    expect(Object.keys((await summarize(home)).programs)).toEqual(names)
  })
})

describe('the files', () => {
  it('are private, versioned, and hold no id of a conversation', () => {
    const { home, ledger, file } = setUp()
    ledger.record({ ...CALL, conversation: '/secret/path' })
    expect(JSON.parse(readFileSync(file, 'utf8')).v).toBe(1)
    expect(readFileSync(file, 'utf8')).not.toContain('secret')
    if (ON_WINDOWS) return
    expect([file, ledgerFolder(home)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0])
  })

  it('lose only the lines that are torn, damaged or of a later format', async () => {
    const { home, ledger, file } = setUp()
    ledger.record(CALL)
    const line = readFileSync(file, 'utf8')
    const bad = [line.slice(0, 60), line.replace('"v":1', '"v":2'), line.replace('1000', '"x"'), '\nnull', '\n\0\0\0']
    appendFileSync(file, `${bad.join('')}\n${'x'.repeat(3 << 20)}${line}\r\n\r\n`)
    ledger.record(CALL)
    appendFileSync(file, line.slice(0, 30))
    const { calls, savedTokens, skippedLines } = await summarize(home)
    expect({ calls, savedTokens }).toEqual({ calls: 3, savedTokens: 2700 })
    expect(skippedLines).toBeGreaterThanOrEqual(7)
  })

  it("are not counted again from a sync program's copy", async () => {
    const { home, ledger, file } = setUp()
    ledger.record(CALL)
    writeFileSync(file.replace('.jsonl', ' (conflicted copy).jsonl'), readFileSync(file))
    expect((await summarize(home)).calls).toBe(1)
  })

  it('report a failed write instead of throwing', () => {
    const errors = []
    openLedger(tempDir({ ledger: 'a file' }), 'cli', (error) => errors.push(error)).record(CALL)
    expect(errors).toHaveLength(1)
  })

  it('keep every record of eight processes that write at once', async () => {
    const home = tempDir()
    const contents = `import { openLedger } from './src/store/ledger.ts'
      const ledger = openLedger(process.argv[2], 'cli', (error) => { throw error })
      while (Date.now() < process.argv[4]);
      for (let n = 0; n < 2500; n++) ledger.record({ feature: 'condense', program: process.argv[3], before: 3, after: 1 })`
    const outfile = join(home, 'writer.cjs')
    buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', outfile })
    const start = String(Date.now() + 500)
    await Promise.all([...'abcdefgh'].map((name) => runOk(process.execPath, [outfile, home, name, start])))
    const summary = await summarize(home)
    expect(summary).toMatchObject({ calls: 20_000, savedTokens: 40_000, skippedLines: 0 })
    expect(Object.values(summary.programs).map(({ calls }) => calls)).toEqual(Array(8).fill(2500))
  })
})

describe('following a conversation', () => {
  it('counts each record once, waits for an unfinished line, and starts again after a purge', async () => {
    const { home, ledger, file } = setUp()
    const savingsOf = followSavings(home)
    expect((await savingsOf('a')).savedTokens).toBe(0)
    ledger.record(CALL)
    const line = readFileSync(file, 'utf8')
    ledger.record({ ...CALL, conversation: 'b' })
    appendFileSync(file, line.slice(0, 50))
    expect((await Promise.all([savingsOf('a'), savingsOf('a')])).map(({ calls }) => calls)).toEqual([1, 1])
    appendFileSync(file, line.slice(50))
    expect(await savingsOf('a')).toMatchObject({ calls: 2, history: [0, 0, 900, 1800] })
    writeFileSync(file, line)
    expect((await savingsOf('a')).calls).toBe(1)
    rmSync(ledgerFolder(home), { recursive: true })
    expect((await savingsOf('a')).calls).toBe(0)
  })

  it('starts again after a purge, even if the file has grown back meanwhile', async () => {
    const { home, ledger } = setUp()
    const savingsOf = followSavings(home)
    ledger.record(CALL)
    await savingsOf('a')
    renameSync(ledgerFolder(home), join(home, 'purged'))
    for (const conversation of ['b', 'c']) ledger.record({ ...CALL, conversation, before: 123_456 })
    expect((await savingsOf('a')).calls).toBe(0)
  })

  it('keeps the chart and the recent calls small', async () => {
    const { home, ledger } = setUp()
    for (let after = 1; after <= 1000; after++) ledger.record({ ...CALL, after })
    const { history, recent, savedTokens } = await followSavings(home)('a')
    expect(history.length).toBeLessThanOrEqual(121)
    expect(history.at(-1)).toBe(savedTokens)
    expect(recent.map(({ after }) => after)).toEqual([1000, 999, 998, 997, 996, 995, 994, 993])
  })
})
