import { paragraphs, table } from '../base/columns.js'
import { counted } from '../base/text.js'
import { summarize } from '../store/ledger/summarize.js'
import type { Savings, Summary } from '../store/ledger/totals.js'
import { changeOf, inputCostOf, savingsLine } from '../tokens/format.js'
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
  'Input cost is that of whole conversations, request by request, with cached tokens at audit.cacheReadPrice.',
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
  return table([[title, 'Calls', 'Without', 'With', 'Saved', 'Of handled'], ...rows.map(cells)])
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
    'In the input cost but not in the tables, because a provider would have cached them:',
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

/** The share of whole conversations comes first. The share of what Winnow handled is always far larger. */
function headline(title: string, summary: Summary, cacheReadPrice: number): string[] {
  const { calls, provider, unmeasuredConversations: unmeasured } = summary
  const lines = [`${title}: ${savingsLine(summary, cacheReadPrice)} (estimated), in ${counted(calls, 'call')}.`]
  const handled = changeOf(summary)
  if (!handled) return lines
  if (provider.requests === 0) {
    lines.push('The host reports no requests to Winnow. "winnow audit" has the share of the whole input cost.')
  } else if (unmeasured > 0) {
    lines.push(
      `That share leaves out ${counted(unmeasured, 'conversation')} with no reported request: see "winnow audit".`,
    )
  }
  return [...lines, `Of only the output and schemas that Winnow handled: ${handled}.`]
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

  const all = days ? `All conversations, ${periodName(days).toLowerCase()}` : 'All conversations'
  const period = options.conversation ? 'That conversation' : all
  const features = inUse(summary.features)
  const { cacheReadPrice } = runtime.settings().audit
  const priced = (figures: Summary) => ({ ...figures, inputCost: inputCostOf(figures, cacheReadPrice) })
  const lines = paragraphs(
    current ? headline('This conversation', current, cacheReadPrice) : [],
    current ? savingsTable('Feature', inUse(current.features)) : [],
    headline(period, summary, cacheReadPrice),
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
  return {
    lines,
    data: { estimated: true, ...priced(summary), leastSaved, mostRecalled, conversation: current && priced(current) },
  }
}
