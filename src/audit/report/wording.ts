// The sentences that the terminal's report and the page share.
import { counted } from '../../base/text.js'
import { compactCount, percentOf } from '../../tokens/format.js'
import { CATEGORY_NAMES, type Category } from '../kinds.js'
import { PAUSE_MINUTES } from '../pricing/thread.js'
import { HOST_NAMES, type Host } from '../transcript.js'
import type { Advice } from './advice.js'
import type { HostReport, Report, UnusedRow } from './report.js'

export const hostsOf = (report: Report): [Host, HostReport][] => Object.entries(report.hosts) as [Host, HostReport][]

export const hostNames = (hosts: Host[]): string => hosts.map((host) => HOST_NAMES[host]).join(', ')

export function periodOf({ days }: Report): string {
  const [first, last] = [days[0]?.day, days.at(-1)?.day]
  return first === last ? (first ?? '') : `${first} to ${last}`
}

export function unitOf({ prices }: Report): string {
  const writes = `${prices.cacheWritePrice} (${prices.hourCacheWritePrice} for an hour)`
  return `Cost is that of input, in uncached tokens: a cache read counts ${prices.cacheReadPrice}, a cache write ${writes}.`
}

export const SPLIT_METHOD =
  "Totals are the provider's counts. Their division among the parts of a request is estimated."

/** The dearest first. */
export function splitOf({ split }: Report): { category: Category; name: string; cost: number }[] {
  return (Object.keys(split) as Category[])
    .map((category) => ({ category, name: CATEGORY_NAMES[category], cost: split[category] }))
    .filter(({ cost }) => cost > 0)
    .sort((a, b) => b.cost - a.cost)
}

export function expiryOf({ cacheExpiry: { requests, tokens, cost }, cost: whole }: Report): string {
  const pause = `a pause of ${PAUSE_MINUTES} minutes or more`
  if (requests === 0) return `No request lost its cache to ${pause}.`
  return `${counted(requests, 'request')} came after ${pause} and sent ${compactCount(tokens)} tokens again, which cost ${compactCount(cost)} (${percentOf(cost, whole)}) more than cache hits.`
}

export const unusedName = ({ kind, name }: Pick<UnusedRow, 'kind' | 'name'>): string =>
  kind === 'server' ? `${name} (MCP server)` : name

export function unlistedOf(report: Report): string | undefined {
  const hosts = hostsOf(report).flatMap(([host, { listsTools }]) => (listsTools ? [] : [host]))
  return hosts.length > 0 ? `These transcripts do not say which tools were sent: ${hostNames(hosts)}.` : undefined
}

function change(verb: string, opposite: string, { cost, share }: { cost: number; share: number }): string {
  return `${cost < 0 ? opposite : verb} ${percentOf(Math.abs(share), 1)} (${compactCount(Math.abs(cost))})`
}

/** A sentence for what Winnow did save on a host, and one for what the replay says. */
export function savingsOf({ wouldSave, didSave, requests }: HostReport): string[] {
  const sentences: string[] = []
  if (didSave) {
    const where = `in the ${counted(didSave.conversations, 'conversation')} where it ran`
    sentences.push(`${change('Saved', 'Added', didSave)} ${where}, by its ledger.`)
  }
  if (wouldSave) {
    const basis =
      wouldSave.requests === requests ? 'every request' : `${counted(wouldSave.requests, 'request')} as a sample`
    sentences.push(`${change('Would save', 'Would add', wouldSave)}${didSave ? ' on top' : ''}, replaying ${basis}.`)
  }
  return sentences
}

export const REPLAY_METHOD =
  'The replay uses only what each host lets Winnow change in a result. The agent acts as recorded, and deferred schemas are not counted.'

export function figureOf({ cost, atMost }: Advice, report: Report): string {
  return `${atMost ? 'up to ' : ''}${percentOf(cost, report.cost)} (${compactCount(cost)})`
}

export function problemsOf({ files: { problems } }: Report): string {
  const kinds = [...new Set(problems.map(({ kind }) => kind))]
  const parts = kinds.map((kind) => `${problems.filter((problem) => problem.kind === kind).length} ${kind}`)
  return `${counted(problems.length, 'file')} could not be counted in full: ${parts.join(', ')}.`
}
