// The report as one page that loads nothing and runs nothing.
import { counted, grouped } from '../../base/text.js'
import { localDay } from '../../store/ledger/totals.js'
import { compactCount, percentOf } from '../../tokens/format.js'
import { HOST_NAMES } from '../transcript.js'
import { type Content, html, Markup } from './markup.js'
import type { Report } from './report.js'
import { STYLES } from './styles.js'
import {
  expiryOf,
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

const MAX_COLUMNS = 90
const UNUSED_ROWS = 10
const DAY_MS = 86_400_000

interface Row {
  label: Content
  cells?: (string | number)[]
  cost: number
  colour?: string
}

const section = (title: string, ...content: Content[]): Markup => html`<section><h2>${title}</h2>${content}</section>`
const note = (text: string | undefined): Content => text && html`<p class="note">${text}</p>`
const coloured = (colour: string | undefined): string => (colour ? `--colour:var(--${colour});` : '')

/** `headings` are those of the label and of `cells`. */
function costTable(report: Report, headings: string[], rows: Row[]): Content {
  const largest = Math.max(1, ...rows.map(({ cost }) => cost))
  const body = rows.map(({ label, cells = [], cost, colour }) => {
    const width = ((100 * cost) / largest).toFixed(1)
    const figures = [...cells, compactCount(cost), percentOf(cost, report.cost)]
    return html`<tr><th scope="row">${label}</th><td class="bar"><span style="${coloured(colour)}width:${width}%"></span></td>${figures.map(
      (cell) => html`<td>${typeof cell === 'number' ? grouped(cell) : cell}</td>`,
    )}</tr>`
  })
  const [first, ...others] = [...headings, 'Cost', 'Share'].map((heading) => html`<th scope="col">${heading}</th>`)
  const head = html`<thead><tr>${first}<td class="bar"></td>${others}</tr></thead>`
  return rows.length > 0 && html`<div class="scroll"><table>${head}<tbody>${body}</tbody></table></div>`
}

function figures({ cost, tokens }: Report): Markup {
  const all = [
    ['Cost, in uncached tokens', compactCount(cost)],
    ['Input tokens', compactCount(tokens.input)],
    ['From the cache', percentOf(tokens.cached, tokens.input)],
    ['Output tokens', compactCount(tokens.output)],
  ]
  return html`<dl class="figures">${all.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`
}

function split(report: Report): Markup {
  const parts = splitOf(report)
  const stack = parts.map(
    ({ category, name, cost }) => html`<span style="${coloured(category)}flex:${cost}" title="${name}"></span>`,
  )
  const rows = parts.map(({ category, name, cost }) => ({
    label: html`<span class="dot" style="${coloured(category)}"></span>${name}`,
    cost,
    colour: category,
  }))
  const chart = html`<div class="stack" aria-hidden="true">${stack}</div>`
  return section('Where the cost goes', chart, costTable(report, ['Part of the input'], rows), note(SPLIT_METHOD))
}

function advice(report: Report): Content {
  const items = report.advice.map(
    ({ hosts, change, cost, atMost, command, where }) =>
      html`<li><p>${atMost && html`<small>up to </small>`}<strong>${percentOf(cost, report.cost)}</strong> <small>${compactCount(cost)}, ${hostNames(hosts)}</small></p><h3>${change}</h3><p><code>${command}</code> <small>${where}</small></p></li>`,
  )
  return items.length > 0 && section('What would save most', html`<ol class="advice">${items}</ol>`)
}

/** A long period gets several days to a column. */
function days({ days }: Report): Content {
  if (days.length < 2) return false
  const [first, last] = [days[0]!.day, days.at(-1)!.day]
  const offset = (day: string): number => Math.round((Date.parse(day) - Date.parse(first)) / DAY_MS)
  const span = Math.ceil((offset(last) + 1) / MAX_COLUMNS)
  const costs = Array.from({ length: Math.floor(offset(last) / span) + 1 }, () => 0)
  for (const { day, cost } of days) costs[Math.floor(offset(day) / span)]! += cost
  const largest = Math.max(1, ...costs)
  const columns = costs.map((cost, index) => {
    const day = new Date(Date.parse(first) + index * span * DAY_MS).toISOString().slice(0, 10)
    return html`<span style="height:${((100 * cost) / largest).toFixed(1)}%" title="${day}: ${compactCount(cost)}"></span>`
  })
  const title = span === 1 ? 'Cost by day' : `Cost by ${span} days`
  return section(
    title,
    html`<div class="days" role="img" aria-label="${title}">${columns}</div>`,
    html`<p class="axis"><small>${first}</small><small>highest ${compactCount(largest)}</small><small>${last}</small></p>`,
  )
}

function hosts(report: Report): Markup {
  const rows = hostsOf(report).map(([host, { conversations, requests, cost }]) => ({
    label: HOST_NAMES[host],
    cells: [conversations, requests],
    cost,
  }))
  return section('Hosts', costTable(report, ['Host', 'Conversations', 'Requests'], rows))
}

function savings(report: Report): Content {
  const lines = hostsOf(report).flatMap(([host, own]) =>
    savingsOf(own).map((line) => html`<p><b>${HOST_NAMES[host]}.</b> ${line}</p>`),
  )
  return lines.length > 0 && section('Winnow', lines, note(REPLAY_METHOD))
}

function dearest(report: Report, details: boolean): Content {
  const detail = (text: string | null): Content => details && text && html` <code>${text}</code>`
  const conversations = report.dearestConversations.map(({ host, project, started, requests, cost }) => ({
    label: html`${started && `${localDay(new Date(started))}, `}${HOST_NAMES[host]}${detail(project)}`,
    cells: [requests],
    cost,
  }))
  const results = report.dearestResults.map(({ tool, target, tokens, cost }) => ({
    label: html`${tool}${detail(target)}`,
    cells: [tokens],
    cost,
  }))
  const sections = [
    section('Dearest conversations', costTable(report, ['Conversation', 'Requests'], conversations)),
    results.length > 0 && section('Dearest single results', costTable(report, ['Tool', 'Tokens'], results)),
  ]
  return details ? sections : html`<div class="pair">${sections}</div>`
}

function unused(report: Report): Markup {
  const rows = report.unused.slice(0, UNUSED_ROWS).map((row) => ({
    label: html`${unusedName(row)} <small>${HOST_NAMES[row.host]}</small>`,
    cells: [row.tokens, row.requests],
    cost: row.cost,
  }))
  const table = costTable(report, ['Tool', 'Tokens', 'Requests'], rows)
  return section(
    'Sent on every request and never used',
    table,
    note(unlistedOf(report) ?? (table ? undefined : 'None.')),
  )
}

/** Commands and paths are in it only with `details`. */
export function reportPage(report: Report, details: boolean): string {
  const { conversations, requests, files } = report
  const scope = [counted(conversations, 'conversation'), counted(requests, 'request'), periodOf(report)]
  const problems = files.problems.length > 0 && [
    html`<p>${problemsOf(report)}</p>`,
    details && files.problems.map(({ path, detail }) => html`<p><code>${path}</code> ${detail}</p>`),
  ]
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Where the tokens went · Winnow audit</title>
<style>${new Markup(STYLES)}</style>
<main>
<header><h1>Where the tokens went</h1><p>Winnow audit · ${scope.filter(Boolean).join(' · ')}</p></header>
${figures(report)}
${split(report)}
${advice(report)}
${days(report)}
<div class="pair">${savings(report)}${section('Cache expiry', html`<p>${expiryOf(report)}</p>`)}</div>
${hosts(report)}
${dearest(report, details)}
${unused(report)}
<footer><p>${unitOf(report)}</p>${problems}</footer>
</main>
</html>
`.source
}
