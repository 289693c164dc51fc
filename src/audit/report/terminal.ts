import { bar, paragraphs, printable, table } from '../../base/columns.js'
import { counted } from '../../base/text.js'
import { localDay } from '../../store/ledger/totals.js'
import { compactCount, percentOf } from '../../tokens/format.js'
import { HOST_NAMES } from '../transcript.js'
import type { Report } from './report.js'
import {
  expiryOf,
  figureOf,
  hostNames,
  hostsOf,
  periodOf,
  problemsOf,
  REPLAY_METHOD,
  SPLIT_METHOD,
  savingsOf,
  splitOf,
  unitOf,
  unlistedOf,
  unusedName,
} from './wording.js'

const ROWS = 5
const NAMED_PROBLEMS = 20
const CELL_CHARS = 48

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : []

/** A path's end says most, and a command's start. */
function clipped(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim()
  if (line.length <= CELL_CHARS) return line
  return line.includes(' ') ? `${line.slice(0, CELL_CHARS - 1)}…` : `…${line.slice(1 - CELL_CHARS)}`
}

const priced = (cost: number, report: Report): string[] => [compactCount(cost), percentOf(cost, report.cost)]

function headline(report: Report): string[] {
  const { conversations, requests, tokens, cost } = report
  const period = periodOf(report)
  return [
    `${counted(conversations, 'conversation')} and ${counted(requests, 'request')}${period && `, ${period}`}`,
    `${compactCount(tokens.input)} input tokens, ${percentOf(tokens.cached, tokens.input)} of them from the cache, cost ${compactCount(cost)}. Output was ${compactCount(tokens.output)} tokens.`,
    unitOf(report),
  ]
}

function hostTable(report: Report): string[] {
  const rows = hostsOf(report).map(([host, { conversations, requests, tokens, cost }]) => [
    HOST_NAMES[host],
    conversations,
    requests,
    ...[tokens.input, tokens.cached, tokens.output].map(compactCount),
    ...priced(cost, report),
  ])
  return table([['Host', 'Conversations', 'Requests', 'Input', 'Cached', 'Output', 'Cost', ''], ...rows])
}

function splitChart(report: Report): string[] {
  const parts = splitOf(report)
  const rows = table(parts.map(({ name, cost }) => [name, ...priced(cost, report)]))
  return [...rows.map((row, at) => `${row}  ${bar(parts[at]!.cost, parts[0]!.cost)}`), SPLIT_METHOD]
}

function conversationTable(report: Report): string[] {
  const rows = report.dearestConversations
    .slice(0, ROWS)
    .map(({ host, id, project, started, requests, cost }) => [
      started ? localDay(new Date(started)) : '',
      HOST_NAMES[host],
      id.replace(/^session-/, '').slice(0, 13),
      clipped(project ?? ''),
      requests,
      ...priced(cost, report),
    ])
  return table([['Started', 'Host', 'Id', 'Project', 'Requests', 'Cost', ''], ...rows], 4)
}

function resultTable(report: Report): string[] {
  const rows = report.dearestResults
    .slice(0, ROWS)
    .map(({ tool, target, tokens, cost }) => [clipped(tool), clipped(target), tokens, ...priced(cost, report)])
  return rows.length > 0 ? table([['Tool', 'Command or path', 'Tokens', 'Cost', ''], ...rows], 2) : []
}

function unusedTable(report: Report): string[] {
  const { unused } = report
  const rows = unused
    .slice(0, 2 * ROWS)
    .map((row) => [
      clipped(unusedName(row)),
      HOST_NAMES[row.host],
      row.projects,
      row.tokens,
      row.requests,
      ...priced(row.cost, report),
    ])
  const note = unlistedOf(report)
  return [
    ...(rows.length > 0
      ? table([['Tool', 'Host', 'Projects', 'Tokens', 'Requests', 'Cost', ''], ...rows], 2)
      : note
        ? []
        : ['None.']),
    ...(unused.length > rows.length ? [`${unused.length - rows.length} more are in --json.`] : []),
    ...(note ? [note] : []),
  ]
}

function savingLines(report: Report): string[] {
  const rows = hostsOf(report).flatMap(([host, figures]) => savingsOf(figures).map((line) => [HOST_NAMES[host], line]))
  return rows.length > 0 ? [...table(rows, 2), REPLAY_METHOD] : []
}

function problemLines(report: Report): string[] {
  const { problems } = report.files
  if (problems.length === 0) return []
  const named = problems.slice(0, NAMED_PROBLEMS).map(({ path, detail }) => printable(`${path}: ${detail}`))
  const more = problems.length - named.length
  return section(problemsOf(report), more > 0 ? [...named, `${more} more are in --json.`] : named)
}

function adviceLines(report: Report): string[] {
  if (report.advice.length === 0) return ['No change that Winnow knows of would save as much as 0.1%.']
  return report.advice.flatMap((advice, index) => [
    `${index + 1}. ${advice.change} (${hostNames(advice.hosts)}): saves ${figureOf(advice, report)}`,
    `   ${advice.command}   (${advice.where})`,
  ])
}

/** `nothing` says where no request was found. */
export function reportLines(report: Report, nothing: string[]): string[] {
  if (report.requests === 0) return paragraphs(nothing, problemLines(report))
  return paragraphs(
    headline(report),
    hostTable(report),
    section('Where the cost goes', splitChart(report)),
    section('Dearest conversations', conversationTable(report)),
    section('Dearest single results, over all the requests that carried them', resultTable(report)),
    section('Cache expiry', [expiryOf(report)]),
    section('Sent on every request and never used', unusedTable(report)),
    section('Winnow', savingLines(report)),
    problemLines(report),
    section('What would save most', adviceLines(report)),
  )
}
