import { percent, printTable, whole } from '../tools/table.js'
import type { Turn } from './agent.js'
import { costOf } from './cost.js'
import type { Measured } from './measure.js'

/** The run of each task under one setup. */
export interface Series {
  name: string
  runs: Measured[]
}

export interface Report {
  tasks: string[]
  hitPrice: number
}

const TARGET = 0.5

const totalCost = ({ runs }: Series, hitPrice: number): number =>
  runs.reduce((sum, run) => sum + costOf(run, hitPrice), 0)
const turnsFor = ({ turns }: Measured, purpose: Turn['purpose']): number =>
  turns.filter((turn) => turn.purpose === purpose).length

export function printRuns(title: string, series: Series[], { tasks, hitPrice }: Report): void {
  const rows = tasks.flatMap((task, index) =>
    series.map(({ name, runs }) => {
      const run = runs[index]!
      return {
        Task: task,
        Setup: name,
        'Steps + look-ups + fetches': (['act', 'look up', 'fetch'] as const).map((p) => turnsFor(run, p)).join(' + '),
        'Tokens sent': whole(run.sent),
        Cost: whole(costOf(run, hitPrice)),
        'Peak context': whole(run.peak),
        Compactions: whole(run.compactions),
        Pruned: whole(run.pruned),
        'Tool time': `${(run.toolMs / 1000).toFixed(1)} s`,
        'Failed calls': whole(run.failed.length),
        Facts: `${run.facts - run.missing.length}/${run.facts}`,
      }
    }),
  )
  printTable(title, rows)
}

export function printShares(title: string, stock: Series, series: Series[], { tasks, hitPrice }: Report): void {
  const rows = series.map((one) => {
    const share = (index: number): number => costOf(one.runs[index]!, hitPrice) / costOf(stock.runs[index]!, hitPrice)
    return {
      Setup: one.name,
      ...Object.fromEntries(tasks.map((task, index) => [task, percent(share(index))])),
      Together: percent(totalCost(one, hitPrice) / totalCost(stock, hitPrice)),
    }
  })
  printTable(title, rows)
}

/** Prints whether each target is met, and returns whether all are. */
export function printVerdict(stock: Series, ours: Series, { tasks, hitPrice }: Report): boolean {
  const offences = (find: (run: Measured, base: Measured) => string[]): string[] =>
    tasks.flatMap((task, index) => find(ours.runs[index]!, stock.runs[index]!).map((what) => `${task}, ${what}`))
  const share = totalCost(ours, hitPrice) / totalCost(stock, hitPrice)
  const targets = {
    [`The cost is at most ${percent(TARGET)} of stock's`]: share <= TARGET ? [] : [`it is ${percent(share)}`],
    'No needed fact is missing': offences(({ missing }) => missing),
    'No task is dearer': offences((run, base) => (costOf(run, hitPrice) > costOf(base, hitPrice) ? ['dearer'] : [])),
    'No call fails that passes on stock': offences((run, base) =>
      run.failed.filter((act) => !base.failed.includes(act)).map((act) => `step ${act + 1}`),
    ),
  }
  console.log()
  for (const [target, misses] of Object.entries(targets)) {
    console.log(misses.length === 0 ? `Met: ${target}` : `MISSED: ${target} (${misses.join('; ')})`)
  }
  return Object.values(targets).every((misses) => misses.length === 0)
}
