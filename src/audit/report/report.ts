// An audit's figures, as `--json` prints them. Every `cost` is of input, in uncached input tokens.
import type { CachePrices } from '../../config/sections/audit.js'
import { entryOf } from '../../store/ledger/totals.js'
import type { Audit } from '../audit.js'
import type { Category } from '../kinds.js'
import { type ConversationSpend, type Counts, DEAREST, type DearResult } from '../pricing/spend.js'
import type { Problem } from '../read/find.js'
import type { Host } from '../transcript.js'
import { type Unused, unusedIn } from '../unused.js'
import { type Advice, adviceFor } from './advice.js'

interface Totals extends Pick<Counts, 'requests' | 'tokens' | 'cost'> {
  conversations: number
}

export interface HostReport extends Totals {
  /** From the replay of `requests` of its requests. `share` is of its cost. */
  wouldSave: { cost: number; share: number; requests: number } | null
  /** From Winnow's ledger. `share` is of what those conversations would have cost without it. */
  didSave: { cost: number; share: number; conversations: number } | null
  /** Whether its transcripts say which tools were sent. */
  listsTools: boolean
}

export interface UnusedRow extends Pick<Unused, 'kind' | 'name' | 'tokens' | 'requests' | 'cost'> {
  host: Host
  /** The number of projects that never used it. */
  projects: number
}

export interface Report extends Totals {
  prices: CachePrices
  hosts: Partial<Record<Host, HostReport>>
  /** Requests that are counted above but are no turn of a conversation, such as those for summaries. */
  aside: Pick<Counts, 'requests' | 'tokens' | 'cost'>
  days: { day: string; cost: number }[]
  split: Record<Category, number>
  dearestConversations: (Pick<Counts, 'requests' | 'cost'> & {
    host: Host
    id: string
    project: string | null
    started: string | null
  })[]
  dearestResults: DearResult[]
  cacheExpiry: { requests: number; tokens: number; cost: number }
  unused: UnusedRow[]
  advice: Advice[]
  files: { read: number; problems: Problem[] }
}

const sumOf = <T>(items: readonly T[], of: (item: T) => number): number =>
  items.reduce((sum, item) => sum + of(item), 0)
const shareOf = (part: number, whole: number): number => (whole > 0 ? Number((part / whole).toFixed(4)) : 0)

function totalsOf(conversations: ConversationSpend[]): Totals {
  const tokens = (field: keyof Counts['tokens']): number => sumOf(conversations, ({ counts }) => counts.tokens[field])
  return {
    conversations: conversations.length,
    requests: sumOf(conversations, ({ counts }) => counts.requests),
    tokens: { input: tokens('input'), cached: tokens('cached'), written: tokens('written'), output: tokens('output') },
    cost: Math.round(sumOf(conversations, ({ counts }) => counts.cost)),
  }
}

function hostReport({ spend, replayed }: Audit, host: Host, conversations: ConversationSpend[]): HostReport {
  const totals = totalsOf(conversations)
  const replay = replayed.get(host)
  const share = replay ? shareOf(replay.stock - replay.winnow, replay.stock) : 0
  const served = conversations.filter(({ saved }) => saved !== undefined)
  const saved = Math.round(sumOf(served, (one) => one.saved!))
  const didSave = { cost: saved, share: shareOf(saved, totalsOf(served).cost + saved), conversations: served.length }
  return {
    ...totals,
    wouldSave: replay ? { cost: Math.round(share * totals.cost), share, requests: replay.requests } : null,
    didSave: served.length > 0 ? didSave : null,
    listsTools: [...spend.projects.values()].some((tools) => tools.host === host && tools.offered.size > 0),
  }
}

function unusedRows({ spend }: Audit): UnusedRow[] {
  const rows = new Map<string, UnusedRow>()
  for (const tools of spend.projects.values()) {
    for (const { kind, name, tokens, requests, cost } of unusedIn(tools)) {
      const { host } = tools
      const create = (): UnusedRow => ({ host, kind, name, tokens, projects: 0, requests: 0, cost: 0 })
      const row = entryOf(rows, `${host} ${kind} ${name}`, create)
      row.projects++
      row.requests += requests
      row.cost += Math.round(cost)
    }
  }
  return [...rows.values()].sort((a, b) => b.cost - a.cost)
}

export function reportOf(audit: Audit): Report {
  const { spend } = audit
  const conversations = [...spend.conversations.values()].sort((a, b) => b.counts.cost - a.counts.cost)
  const byHost = new Map<Host, ConversationSpend[]>()
  for (const conversation of conversations) entryOf(byHost, conversation.host, () => []).push(conversation)
  const hostReports = [...byHost].map(([host, own]) => [host, hostReport(audit, host, own)] as const)
  const expiry = (field: 'requests' | 'tokens' | 'cost'): number =>
    Math.round(sumOf([...spend.avoidable.values()], (avoidable) => avoidable.expiry[field]))
  const wouldSave = new Map(
    hostReports.map(([host, report]) => [host, report.didSave ? 0 : (report.wouldSave?.cost ?? 0)]),
  )
  const totals = totalsOf(conversations)
  return {
    ...totals,
    prices: spend.prices,
    hosts: Object.fromEntries(hostReports.sort(([, a], [, b]) => b.cost - a.cost)),
    aside: { ...spend.aside, cost: Math.round(spend.aside.cost) },
    days: [...spend.days]
      .map(([day, cost]) => ({ day, cost: Math.round(cost) }))
      .sort((a, b) => a.day.localeCompare(b.day)),
    split: Object.fromEntries(
      Object.entries(spend.split).map(([name, cost]) => [name, Math.round(cost)]),
    ) as Report['split'],
    dearestConversations: conversations.slice(0, DEAREST).map(({ host, id, project = null, started, counts }) => ({
      host,
      id,
      project,
      started: started === Infinity ? null : new Date(started).toISOString(),
      requests: counts.requests,
      cost: Math.round(counts.cost),
    })),
    dearestResults: spend.results.map((one) => ({
      ...one,
      tokens: Math.round(one.tokens),
      cost: Math.round(one.cost),
    })),
    cacheExpiry: { requests: expiry('requests'), tokens: expiry('tokens'), cost: expiry('cost') },
    unused: unusedRows(audit),
    advice: adviceFor(spend, wouldSave, totals.cost),
    files: { read: audit.files, problems: audit.problems },
  }
}
