import { bar, paragraphs, table } from '../base/columns.js'
import { summarize } from '../store/ledger/summarize.js'
import { localDay, noSavings } from '../store/ledger/totals.js'
import { changeOf, savingsLine } from '../tokens/format.js'
import { parseDays, periodName, startOfDay } from './period.js'
import type { Arguments, CommandContext, Report } from './types.js'

export const options = ['days']

const DEFAULT_DAYS = 14

export async function run({ runtime }: CommandContext, { options }: Arguments): Promise<Report> {
  const count = options.days === undefined ? DEFAULT_DAYS : parseDays(options.days)
  const summary = await summarize(runtime.home, { since: startOfDay(count - 1).getTime() })
  const days = Array.from({ length: count }, (_, index) => {
    const day = localDay(startOfDay(count - 1 - index))
    return { day, ...(summary.days[day] ?? noSavings()) }
  })

  const first = days.findIndex(({ day }) => day in summary.days)
  const shown = first < 0 ? [] : days.slice(first)
  const largest = Math.max(...shown.map((day) => Math.abs(day.savedTokens)))
  const [header = '', ...rows] = table([
    ['Day', 'Calls', 'Saved', 'Of handled'],
    ...shown.map((row) => [row.day, row.calls, row.savedTokens, changeOf(row)]),
  ])
  const chart = rows.map((row, at) => `${row.padEnd(header.length)}  ${bar(shown[at]!.savedTokens, largest)}`.trimEnd())
  const lines = paragraphs(
    [`${periodName(count)}: ${savingsLine(summary, runtime.settings().audit.cacheReadPrice)} (estimated)`],
    chart.length > 0 ? [header, ...chart] : ['Nothing was recorded in that time.'],
  )
  return { lines, data: { estimated: true, savedTokens: summary.savedTokens, days } }
}
