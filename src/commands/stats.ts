import { paragraphs, table } from '../base/columns.js'
import { counted } from '../base/text.js'
import { summarize } from '../store/ledger/summarize.js'
import type { Savings, Summary } from '../store/ledger/totals.js'
import { changeOf, savingsLine } from '../tokens/format.js'
import { parseDays, periodName, startOfDay } from './period.js'
import type { Arguments, CommandContext, Report } from './types.js'

export const options = ['days', 'conversation']

const TOP_PROGRAMS = 10
const TOP_FEW = 5
/** A program that saves more than this share is not one to look into. */
const POOR_SHARE = 0.5

const LEGEND = [
  '"Without" is what the host would have shown of the output and schemas that Winnow handles.',
  '"With" includes markers, recalls and Winnow\'s own schemas. Each token counts once.',
]

type Named = Savings & { name: string }

function ranked(rows: Record<string, Savings>, score: (row: Savings) => number, limit: number): Named[] {
  const named = Object.entries(rows).map(([name, row]) => ({ name, ...row }))
  return named
    .filter((row) => score(row) > 0)
    .sort((a, b) => score(b) - score(a))
    .slice(0, limit)
}

function savingsTable(title: string, rows: Named[]): string[] {
  if (rows.length === 0) return []
  const cells = (row: Named) => [row.name, row.calls, row.beforeTokens, row.afterTokens, row.savedTokens, changeOf(row)]
  return table([[title, 'Calls', 'Without', 'With', 'Saved', 'Change'], ...rows.map(cells)])
}

function recallTable(rows: Named[]): string[] {
  if (rows.length === 0) return []
  const cells = (row: Named) => [row.name, row.calls, row.recalls, row.recalledTokens]
  return table([['Most often recalled', 'Calls', 'Recalls', 'Tokens'], ...rows.map(cells)])
}

function skillTable({ skills }: Summary): string[] {
  const rows = Object.entries(skills).sort(([, a], [, b]) => b.uses - a.uses)
  const cells = rows.map(([name, { uses, errors, byTool, typed }]) => [name, uses, errors, byTool, typed])
  return rows.length > 0 ? table([['Skill', 'Uses', 'Errors', 'By tool', 'Typed'], ...cells]) : []
}

function cachedSchemaLines({ cachedSchemas: { requests, savedTokens } }: Summary): string[] {
  if (requests === 0) return []
  return [
    'Not counted above, because a provider would have cached them:',
    `  ${counted(savedTokens, 'schema token')} saved again in ${counted(requests, 'later request')}`,
  ]
}

function providerLines({ provider: { requests, cachedInputTokens, uncachedInputTokens } }: Summary): string[] {
  const input = cachedInputTokens + uncachedInputTokens
  if (input === 0) return []
  const share = Math.round((cachedInputTokens / input) * 100)
  return [
    "The provider's own count:",
    `  ${counted(input, 'input token')} in ${counted(requests, 'request')}, ${share}% of them from its cache`,
  ]
}

/** Whatever moved any figure, the largest saving first and the largest cost last. */
function inUse(rows: Record<string, Savings>): Named[] {
  const used = ranked(rows, (row) => row.calls + row.beforeTokens + row.afterTokens, Infinity)
  return used.sort((a, b) => b.savedTokens - a.savedTokens)
}

export async function run({ runtime, conversation }: CommandContext, { options }: Arguments): Promise<Report> {
  const days = options.days === undefined ? undefined : parseDays(options.days)
  const since = days && startOfDay(days - 1).getTime()
  const summary = await summarize(runtime.home, { since, conversation: options.conversation })
  const current = conversation ? await summarize(runtime.home, { since, conversation }) : undefined
  const { programs, hosts, skippedLines } = summary
  const poorCost = (row: Savings): number =>
    row.beforeTokens > 0 && row.savedTokens < row.beforeTokens * POOR_SHARE ? row.afterTokens : 0
  const leastSaved = ranked(programs, poorCost, TOP_FEW)
  const mostRecalled = ranked(programs, (row) => row.recalls, TOP_FEW)

  const period = days ? periodName(days) : options.conversation ? 'That conversation' : 'In all'
  const features = inUse(summary.features)
  const lines = paragraphs(
    [
      `${period}: ${savingsLine(summary)} (estimated), in ${counted(summary.calls, 'call')}.`,
      ...(current ? [`This conversation: ${savingsLine(current)}.`] : []),
    ],
    savingsTable('Feature', features),
    Object.keys(hosts).length > 1 ? savingsTable('Host', inUse(hosts)) : [],
    savingsTable(
      'Saved most',
      ranked(programs, (row) => row.savedTokens, TOP_PROGRAMS),
    ),
    savingsTable('Cost most, saved least', leastSaved),
    recallTable(mostRecalled),
    skillTable(summary),
    features.length > 0 ? LEGEND : ['No savings have been recorded yet.'],
    [...cachedSchemaLines(summary), ...providerLines(summary)],
    skippedLines > 0 ? [`Skipped ${counted(skippedLines, 'ledger line')} that could not be read.`] : [],
  )
  return { lines, data: { estimated: true, ...summary, leastSaved, mostRecalled, conversation: current } }
}
