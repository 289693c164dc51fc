// `npm run bench -- ledger [RECORDS]`: the built `winnow stats` over a large ledger, beside a plain JSON.parse of it.
import assert from 'node:assert/strict'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ROOT } from '../scripts/paths.js'
import { contentId } from '../src/base/content-id.js'
import { loadSettings } from '../src/config/load.js'
import { followSavings } from '../src/store/ledger/follow.js'
import { ledgerFile, ledgerFolder } from '../src/store/ledger/record.js'
import { openLedger } from '../src/store/ledger.js'
import { runOk } from '../test/harness/process.js'

const RECORDS = Number(process.argv[2] ?? 1_000_000)
const DAYS = 100
const DAY_MS = 86_400_000
/** The records of one conversation. */
const LENGTH = 200
const RUNS = 5

/** One conversation's lines, from the real writer: a request, then a call of one of 40 programs, and so on. */
function template(home: string): string {
  const ledger = openLedger(home, 'dsh', assert.ifError)
  const conversation = 'template'
  ledger.record({ kind: 'prefix', feature: 'defer', conversation, before: 4400, after: 190 })
  for (let at = 1; at < LENGTH; at++) {
    const call = { conversation, program: `program${at % 80}`, original: contentId(String(at)) }
    if (at % 2) ledger.recordRequest({ conversation, uncached: 900, cached: at * 900, output: 120 })
    else ledger.record({ feature: 'condense', ...call, before: 1000 + at * 37, after: 200 + at })
  }
  const text = readFileSync(ledgerFile(home, new Date()), 'utf8')
  rmSync(ledgerFolder(home), { recursive: true })
  return text
}

/** Returns the size in bytes. */
function fill(home: string): number {
  const lines = template(home)
  const perDay = Math.ceil(RECORDS / LENGTH / DAYS)
  mkdirSync(ledgerFolder(home))
  for (let day = 0; day < DAYS; day++) {
    const time = new Date(Date.now() - day * DAY_MS)
    const dated = lines.replace(/"at":\d+/g, `"at":${time.getTime()}`)
    const copies = Array.from({ length: perDay }, (_, at) =>
      dated.replaceAll(contentId('template'), contentId(`${day}-${at}`)),
    )
    writeFileSync(ledgerFile(home, time), copies.join(''))
  }
  return lines.length * perDay * DAYS
}

function plainSum(home: string): number {
  let saved = 0
  for (const name of readdirSync(ledgerFolder(home))) {
    for (const line of readFileSync(join(ledgerFolder(home), name), 'utf8')
      .trim()
      .split('\n')) {
      const { before = 0, after = 0 } = JSON.parse(line)
      saved += before - after
    }
  }
  return saved
}

async function medianMs(work: () => unknown, runs = RUNS): Promise<number> {
  const times: number[] = []
  while (times.length < runs) {
    const start = performance.now()
    await work()
    times.push(performance.now() - start)
  }
  return times.sort((a, b) => a - b)[runs >> 1]!
}

const home = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
try {
  const bytes = fill(home)
  const env = { ...process.env, WINNOW_HOME: home }
  const stats = () => runOk(process.execPath, [join(ROOT, 'dist/winnow.js'), 'stats', '--json'], { env })
  assert.equal(JSON.parse(await stats()).savedTokens, plainSum(home))
  const savingsOf = followSavings(home)
  const ledger = openLedger(home, 'dsh', assert.ifError)
  writeFileSync(join(home, 'config.json'), '{ "find": true, // and\n "search": { "freshness": "strict" } }')

  const rows = {
    '`winnow stats`, a new process': await medianMs(stats),
    '`JSON.parse` of each line and one sum, in process': await medianMs(() => plainSum(home)),
    "The pill's first read": await medianMs(() => savingsOf('0-0'), 1),
    "The pill's later reads": await medianMs(() => savingsOf('0-0'), 101),
    'Writing a record': await medianMs(() => ledger.record({ feature: 'condense', before: 2, after: 1 }), 1001),
    'Loading the settings, the first time': await medianMs(() => loadSettings({ home, env: {} }), 1),
  }
  console.log(`${RECORDS.toLocaleString('en')} records in ${DAYS} files, ${(bytes / 1e6).toFixed(0)} MB\n`)
  console.log('| Work | Median |\n|---|--:|')
  for (const [name, ms] of Object.entries(rows)) console.log(`| ${name} | ${ms.toFixed(ms < 10 ? 2 : 0)} ms |`)
} finally {
  rmSync(home, { recursive: true, force: true })
}
