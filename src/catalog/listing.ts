// The list of deferred names. It can be read back, which is how a resumed conversation knows what it has been told.
import { estimateTokens } from '../tokens/estimate.js'
import { splitName } from './names.js'

const OTHERS = 'and others'

interface Group {
  prefix: string
  names: string[]
}

function groupsOf(names: readonly string[]): Group[] {
  const groups = new Map<string, Group>()
  for (const name of names.toSorted()) {
    const { prefix, bare } = splitName(name)
    if (!groups.has(prefix)) groups.set(prefix, { prefix, names: [] })
    groups.get(prefix)?.names.push(bare)
  }
  return [...groups.values()]
}

const spelledOut = ({ prefix, names }: Group): string => (prefix ? `${prefix}*: ${names.join(' ')}` : names.join(' '))
const counted = ({ prefix, names }: Group): string => `${prefix}* (${names.length})`
const cost = (line: string): number => estimateTokens(`${line}\n`)

function firstServers(groups: Group[], budget: number): string {
  let left = budget - cost(OTHERS)
  const lines = groups.map(counted).filter((line) => {
    left -= cost(line)
    return left >= 0
  })
  return lines.length > 0 ? [...lines, OTHERS].join('\n') : ''
}

/**
 * One line a server, within `budget` tokens. Where the names do not all fit, the servers with the longest lists are
 * only counted, and where even the counts do not fit, the last servers are left out.
 */
export function listNames(names: readonly string[], budget: number): string {
  const groups = groupsOf(names)
  let left = budget - groups.reduce((sum, group) => sum + cost(counted(group)), 0)
  if (left < 0) return firstServers(groups, budget)
  const extra = new Map(groups.map((group) => [group, cost(spelledOut(group)) - cost(counted(group))]))
  const inFull = new Set<Group>()
  for (const [group, tokens] of [...extra].sort(([a, x], [b, y]) => Number(!b.prefix) - Number(!a.prefix) || x - y)) {
    if (tokens > left) continue
    left -= tokens
    inFull.add(group)
  }
  return groups.map((group) => (inFull.has(group) ? spelledOut(group) : counted(group))).join('\n')
}

/** Whether a listing has a tool: `maybe` if it only counts the tool's server, leaves servers out, or is empty. */
export type Listed = (name: string) => 'yes' | 'no' | 'maybe'

export function readListing(listing: string): Listed {
  const lines = listing.split('\n')
  const partial = listing === '' || lines.includes(OTHERS)
  const names = new Set<string>()
  const countedPrefixes = new Set<string>()
  for (const line of lines) {
    const count = /^(.*)\* \(\d+\)$/.exec(line)
    const [, prefix = '', words = line] = /^(.*?)\*: (.*)$/.exec(line) ?? []
    if (count) countedPrefixes.add(count[1]!)
    else for (const word of words.split(' ')) names.add(prefix + word)
  }
  return (name) => {
    if (names.has(name)) return 'yes'
    return partial || countedPrefixes.has(splitName(name).prefix) ? 'maybe' : 'no'
  }
}
