// `npm run bench -- enclosing CONVERSATIONS.jsonl.gz`: would naming the definition around each of a few hits have paid?
// A file's text is what the conversation's own numbered reads showed of it, so only hits in those parts can be judged.
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { estimateTokens } from '../src/tokens/estimate.js'
import { describeEnclosing, type Enclosing, enclosingOf, MAX_HITS } from '../src/tools/files/enclosing.js'

interface Step {
  role: string
  text: string
  tool?: string
  command?: string
  args?: Record<string, unknown>
  usage?: { input: number }
  compact?: boolean
}

interface Read {
  file: string
  first: number
  lines: string[]
}

const HIT_PRICE = 0.1
const NUMBERED = /^ *(\d+)[→\t](.*)$/gm

/** The last two names of a path, by which a relative and an absolute spelling are matched. */
const keyOf = (path: string): string => path.split(/[/\\]/).slice(-2).join('/')
const lastOf = ({ first, lines }: Read): number => first + lines.length - 1
const share = (part: number, whole: number): string => `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`

function readOf({ tool, args, text }: Step): Read[] {
  const rows = /^read$/i.test(tool ?? '') ? [...text.matchAll(NUMBERED)] : []
  if (rows.length === 0) return []
  return [{ file: keyOf(String(args?.file_path)), first: Number(rows[0]![1]), lines: rows.map((row) => row[2]!) }]
}

function hitsOf({ tool, command, args, text }: Step): { path: string; lineNumber: number }[] {
  if (!/^grep$/i.test(tool ?? '') && !/\b(rg|grep) /.test(command ?? '')) return []
  const only = String(args?.path ?? /[\w./-]+\.\w+(?=\s*($|\|))/.exec(command ?? '')?.[0] ?? '')
  const hits = [...text.matchAll(/^(?:([^\s:]+\.\w+):)?(\d+):/gm)]
  return hits.map(([, path = only, number]) => ({ path, lineNumber: Number(number) }))
}

/** The file as the reads nearest in time showed it. An unseen line reads as one at the top level. */
function textOf(reads: Read[]): string[] {
  const lines: string[] = []
  for (const { first, lines: shown } of reads.toReversed())
    for (const [i, line] of shown.entries()) lines[first - 1 + i] = line
  return Array.from(lines, (line) => line ?? '?')
}

const tally = {
  searches: 0,
  judged: 0,
  hintTokens: 0,
  cost: 0,
  followed: 0,
  inside: 0,
  covering: 0,
  again: 0,
  saved: 0,
  read: 0,
  wanted: 0,
}

function judge(steps: Step[], at: number): void {
  const hits = hitsOf(steps[at]!)
  if (hits.length === 0 || hits.length > MAX_HITS) return
  tally.searches++
  const later = steps.slice(at + 1)
  const reads = [...later.flatMap(readOf), ...steps.slice(0, at).reverse().flatMap(readOf)]
  const files = [...new Set(hits.map(({ path }) => path))].map((path): [string, Enclosing[]] => {
    const lines = textOf(reads.filter(({ file }) => file === keyOf(path)))
    const seen = hits.filter((hit) => hit.path === path && hit.lineNumber <= lines.length)
    const found = seen.flatMap(({ lineNumber }) => enclosingOf(lines, lineNumber) ?? [])
    // The end of a definition counts only if it was seen.
    return [path, found.filter(({ last }) => (lines[last] ?? '?') !== '?' || /^\s*\}/.test(lines[last - 1]!))]
  })
  const [hint] = describeEnclosing(files)
  if (!hint) return
  const compaction = later.findIndex((step) => step.compact)
  const requests = later
    .slice(0, compaction < 0 ? undefined : compaction)
    .flatMap((step, i) => (step.role === 'assistant' ? i : []))
  tally.judged++
  tally.hintTokens += estimateTokens(hint)
  tally.cost += estimateTokens(hint) * (1 + HIT_PRICE * Math.max(0, requests.length - 1))

  const readsIn = (request: number): Read[] =>
    later.slice(requests[request] ?? Infinity, requests[request + 1]).flatMap(readOf)
  const touches = (read: Read, path: string, { first, last }: Enclosing): boolean =>
    read.file === keyOf(path) && read.first <= last && lastOf(read) >= first
  const next = readsIn(0)
  const pairs = files.flatMap(([path, found]) =>
    found.flatMap((range) => next.flatMap((read) => (touches(read, path, range) ? { path, range, read } : []))),
  )
  if (pairs.length === 0) return
  tally.followed++
  if (pairs.some(({ range, read }) => read.first >= range.first && lastOf(read) <= range.last)) tally.inside++
  for (const read of new Set(pairs.map((pair) => pair.read))) {
    const ranges = pairs.filter((pair) => pair.read === read).map(({ range }) => range)
    tally.read += read.lines.length
    tally.wanted += read.lines.filter((_, i) =>
      ranges.some(({ first, last }) => first <= read.first + i && read.first + i <= last),
    ).length
  }
  const partial = pairs.filter(({ range, read }) => read.first > range.first || lastOf(read) < range.last)
  if (partial.length < pairs.length) tally.covering++
  // At best, the hint would have spared a second request that only read more of the same definition.
  if (!partial.some(({ path, range }) => readsIn(1).some((read) => touches(read, path, range)))) return
  tally.again++
  tally.saved += HIT_PRICE * (later[requests[1]!]!.usage?.input ?? 0)
}

const [path] = process.argv.slice(2)
if (!path) throw new Error('Usage: npm run bench -- enclosing CONVERSATIONS.jsonl.gz')
for (const json of gunzipSync(readFileSync(resolve(process.env.INIT_CWD ?? '.', path)))
  .toString()
  .trim()
  .split('\n')) {
  const { steps } = JSON.parse(json) as { steps: Step[] }
  for (let at = 0; at < steps.length; at++) if (steps[at]!.role === 'tool') judge(steps, at)
}
console.log(`Searches with 1 to ${MAX_HITS} numbered hits: ${tally.searches}. A definition is known for ${tally.judged}.
The next request read part of one: ${share(tally.followed, tally.judged)}.
That read lay inside the range: ${share(tally.inside, tally.followed)}. It held the whole range: ${share(tally.covering, tally.followed)}.
Of the lines that were read, ${share(tally.wanted, tally.read)} lay in a range.
The read held only part, and the request after it read there again: ${share(tally.again, tally.followed)}.
A hint takes ${Math.round(tally.hintTokens / tally.judged)} tokens. With a cache hit at ${HIT_PRICE} of a miss, all of them cost ${Math.round(tally.cost)}, and those second requests ${Math.round(tally.saved)}.`)
