// npm run bench -- condense [facts|speed|large] [--cases] [--alone] [FOLDER…]
// --cases lists every case. --alone leaves out the peers: tokenjuice is installed, rtk is taken from PATH.
import { execFileSync } from 'node:child_process'
import { basename } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { parseArgs } from 'node:util'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { ROOT } from '../scripts/paths.js'
import { type Case, CORPORA, FAILING_LOGS, labelledLines, lostFacts, median, readCorpus } from './condense/corpus.js'
import { headAndTail, loadRtk, loadTokenjuice, type Method } from './condense/peers.js'
import { SHAPES } from './condense/shapes.js'

const PARTS = ['facts', 'speed', 'large']
const TIMED_BYTES = 50_000
const ROUNDS = 15

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { cases: { type: 'boolean' }, alone: { type: 'boolean' } },
})
const parts = positionals.filter((word) => PARTS.includes(word))
const given = positionals.filter((word) => !PARTS.includes(word))
const folders = given.length > 0 ? given : [...CORPORA, ...FAILING_LOGS]
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`
const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0)

const { condense } = await import(pathToFileURL(`${ROOT}/dist/index.js`).href)
const winnow: Method = (input) => condense(input).text

async function score(method: Method, cases: Case[]): Promise<Record<string, string>> {
  const results = []
  const lines: boolean[] = []
  let ms = 0
  for (const input of cases) {
    const start = performance.now()
    const text = await method(input)
    ms += performance.now() - start
    const [before, after] = [countTokens(input.output), countTokens(text)]
    results.push({ name: input.name, before, after, lost: lostFacts(text, input.mustKeep) })
    for (const line of labelledLines(input)) lines.push(text.includes(line))
  }
  if (values.cases && method === winnow) console.table(results)
  const facts = sum(cases.map(({ mustKeep }) => mustKeep.length))
  const kept = facts - sum(results.map(({ lost }) => lost.length))
  return {
    'tokens saved': percent(1 - sum(results.map(({ after }) => after)) / sum(results.map(({ before }) => before))),
    'median case': percent(median(results.map(({ before, after }) => 1 - after / before))),
    'median tokens': `${Math.round(median(results.map(({ after }) => after)))}`,
    'cases cut': `${results.filter(({ before, after }) => after < before).length}/${cases.length}`,
    ...(lines.length > 0 && { 'failure lines': percent(lines.filter(Boolean).length / lines.length) }),
    'facts kept': `${percent(kept / facts)} (${kept}/${facts})`,
    'cases whole': `${results.filter(({ lost }) => lost.length === 0).length}/${cases.length}`,
    seconds: (ms / 1000).toFixed(2),
  }
}

async function reportFacts(): Promise<void> {
  const peers = values.alone ? {} : { 'first and last 2 KB': headAndTail, 'tokenjuice 0.8.5': await loadTokenjuice() }
  const rtk = values.alone ? {} : loadRtk()
  if (!rtk) console.log('rtk is not on PATH, so it is left out.')
  const methods = { Winnow: winnow, ...peers, ...rtk }
  for (const folder of folders) {
    const table: Record<string, object> = {}
    for (const [name, method] of Object.entries(methods)) table[name] = await score(method, readCorpus(folder))
    console.log(`\n${basename(folder)}, in o200k tokens`)
    console.table(table)
  }
}

/** Every output of 8 KB or more, repeated or cut to 50 KB. */
function reportSpeed(): void {
  const cases = folders
    .filter((folder) => !FAILING_LOGS.includes(folder))
    .flatMap(readCorpus)
    .filter(({ output }) => output.length >= 8000)
    .map((input) => ({ ...input, output: Buffer.alloc(TIMED_BYTES, input.output).toString() }))
  const times = cases.map((): number[] => [])
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, input] of cases.entries()) {
      const start = performance.now()
      condense(input)
      times[index]!.push(performance.now() - start)
    }
  }
  const each = cases.map(({ name }, index) => ({ name, ms: median(times[index]!) })).sort((a, b) => b.ms - a.ms)
  console.log(`\n50 KB of each kind of output, median of ${ROUNDS} calls in a running process`)
  if (values.cases) console.table(each)
  console.table({
    'median ms': median(each.map(({ ms }) => ms)).toFixed(2),
    'under 5 ms': `${each.filter(({ ms }) => ms < 5).length}/${each.length}`,
    slowest: `${each[0]!.ms.toFixed(2)} (${each[0]!.name})`,
  })
}

function reportLarge(): void {
  const script = fileURLToPath(new URL('condense/large.ts', import.meta.url))
  const run = (shape: string, size: number): { seconds: number; peakMegabytes: number; shown: number } =>
    JSON.parse(execFileSync(process.execPath, [...process.execArgv, script, shape, `${size}`], { encoding: 'utf8' }))
  const table: Record<string, object> = {}
  for (const shape of Object.keys(SHAPES)) {
    const [small, large] = [run(shape, 16), run(shape, 64)]
    table[shape] = {
      '16 MiB, s': small.seconds.toFixed(2),
      '64 MiB, s': large.seconds.toFixed(2),
      'peak MB': Math.round(large.peakMegabytes),
      'characters shown': large.shown,
    }
  }
  console.log('\nLarge output. The peak is that of the whole process, input included')
  console.table(table)
}

if (parts.length === 0 || parts.includes('facts')) await reportFacts()
if (parts.length === 0 || parts.includes('speed')) reportSpeed()
if (parts.length === 0 || parts.includes('large')) reportLarge()
