// Three scripted tasks through the real DSH, stock beside Winnow. docs/benchmarks.md has the method and the options.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { costOf, remembering } from './e2e/cost.js'
import { type Measured, measure, type Setup } from './e2e/measure.js'
import { printRuns, printShares, printVerdict, type Series } from './e2e/report.js'
import { debugLogs } from './e2e/tasks/debug-logs.js'
import { explore } from './e2e/tasks/explore.js'
import { fixTests } from './e2e/tasks/fix-tests.js'
import { loadTokenizers } from './tokens/tokenizers.js'
import { whole } from './tools/table.js'

const TASKS = [fixTests, explore, debugLogs]
const PARTS = ['default', 'features', 'window']
/** The features that are on by default and that these tasks can tell from off. */
const SWITCHES = ['search', 'condense', 'rewrite', 'defer', 'pins']

const { values } = parseArgs({
  options: {
    only: { type: 'string' },
    'hit-price': { type: 'string', default: '0.02' },
    window: { type: 'string', default: '32000' },
    off: { type: 'string' },
    transcripts: { type: 'string' },
  },
})
const [hitPrice, window] = [Number(values['hit-price']), Number(values.window)]
if (!(hitPrice >= 0 && hitPrice <= 1)) throw new Error('--hit-price takes a share of the price of a miss, from 0 to 1.')
if (!Number.isInteger(window) || window <= 0) throw new Error('--window takes a number of tokens.')
if (values.only && !PARTS.includes(values.only)) throw new Error(`--only takes one of: ${PARTS.join(', ')}.`)
const off = values.off?.split(',') ?? SWITCHES
if (off.some((name) => !SWITCHES.includes(name))) throw new Error(`--off takes some of: ${SWITCHES.join(',')}.`)

const wanted = (part: string): boolean => (values.only ?? part) === part
const report = { tasks: TASKS.map(({ name }) => name), hitPrice }
const count = remembering((await loadTokenizers()).deepseek)

function saveTranscript(folder: string, title: string, { turns }: Measured): void {
  const entries = turns.map(({ act, call, result }) => `=== ${act + 1} ${JSON.stringify(call)}\n${result}\n`)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, `${title.toLowerCase().replace(/\W+/g, '-')}.txt`), entries.join(''))
}

async function playAll(...setups: Setup[]): Promise<Series[]> {
  const series = setups.map(({ name }): Series => ({ name, runs: [] }))
  for (const task of TASKS) {
    for (const [index, setup] of setups.entries()) {
      const title = [task.name, setup.name, setup.window].filter(Boolean).join(', ')
      const run = await measure(task, setup, count)
      console.error([`${title}: ${whole(costOf(run, hitPrice))}`, ...run.missing].join('\n  missing at '))
      if (values.transcripts) saveTranscript(values.transcripts, title, run)
      series[index]!.runs.push(run)
    }
  }
  return series
}

console.log(`The model is scripted. Cost is in uncached tokens, under a modelled cache where a hit costs ${hitPrice}.`)

if (wanted('default') || wanted('features')) {
  const [stock, ours] = (await playAll({ name: 'Stock' }, { name: 'Winnow', features: {} })) as [Series, Series]
  printRuns("DSH's default context window", [stock, ours], report)
  const switches = wanted('features') ? off : []
  const without = await playAll(...switches.map((name) => ({ name: `${name} off`, features: { [name]: false } })))
  printShares("Cost as a share of stock's", stock, [ours, ...without], report)
  if (!printVerdict(stock, ours, report)) process.exitCode = 1
}

if (wanted('window')) {
  const series = await playAll(
    { name: 'Stock', window },
    { name: 'Winnow', features: {}, window },
    { name: 'evict on', features: { evict: true }, window },
  )
  printRuns(`A context window of ${whole(window)} tokens`, series, report)
  printShares("Cost as a share of stock's", series[0]!, series.slice(1), report)
}
