/** What `grep -r` and `rg` print. Every match was asked for, so only a long list is cut, and every file is still named. */

import { PREFIX } from '../../base/marks.js'
import { groupBy, listWithin } from '../collections.js'
import { addDigest, cut, keep, keepExact, type Line, type Recogniser, runsOf, sizeOf } from '../line.js'

/** A search that starts a pipeline, or is fed file names. After a plain `|` it only filters another tool's output. */
const SEARCH = /(?:^|[;&(\n]|xargs(?: -\S+)*|-exec) ?(?:git )?(?:[ef]?grep|rg|ag|ack) /
const MATCH = /^((?:[A-Za-z]:(?=\\))?[^\s:]{0,300}[./][^\s:]{0,100}|[A-Z]\w{3,20}):(?:(\d+):)?/
const CONTEXT = /^(?:--$|[^\s:]{1,300}-\d+-)/

/** Up to this size, every match is shown. */
const WHOLE_MATCHES_CHARS = 12_000
const SHOWN_CHARS = 7000
const NAMED_CHARS = 6000
/** A longer match is in a minified file. */
const MAX_LINE_CHARS = 500

interface Match {
  line: Line
  /** Empty for a line of context. */
  path: string
  text: string
}

export const recogniseMatches: Recogniser = (lines, { command }) => {
  if (!SEARCH.test(command)) return
  for (const run of runsOf(lines, 5, parseMatch)) {
    const all = run.map(({ line }) => line)
    const matches = run.filter(({ path }) => path)
    // Matches in logs are lines of a log, and the general path knows best what is odd among those.
    if (sizeOf(all) <= WHOLE_MATCHES_CHARS) all.forEach(show)
    else if (matches.some(({ path }) => !/\.(?:log|jsonl)\b/.test(path))) foldMatches(matches, all)
  }
}

function parseMatch(line: Line): Match | undefined {
  if (CONTEXT.test(line.text) && !/^\S+:\d+:/.test(line.text)) return { line, path: '', text: '' }
  const match = MATCH.exec(line.text)
  return match ? { line, path: match[1]!, text: line.text.slice(match[0].length).trim() } : undefined
}

function show(line: Line): void {
  if (line.text.length > MAX_LINE_CHARS) keep(line)
  else keepExact(line)
}

/** Shows the matches whose wording is rarest, such as the definition among its uses, spread over the files. */
function foldMatches(matches: Match[], all: Line[]): void {
  const shapes = groupBy(matches, ({ text }) => text.replace(/\d+|'[^']*'|"[^"]*"/g, '').slice(0, 60))
  const files = groupBy(matches, ({ path }) => path)
  const examples = [...shapes.values()].sort((a, b) => a.length - b.length).map((same) => same[0]!)
  const turns = [...groupBy(examples, ({ path }) => path).values()].flatMap((file) => [...file.entries()])
  let left = SHOWN_CHARS
  for (const [, { line }] of turns.sort((a, b) => a[0] - b[0])) {
    left -= Math.min(line.text.length, MAX_LINE_CHARS) + 30
    if (left < 0) break
    show(line)
  }
  all.forEach(cut)
  const counts = [...files].map(([path, found]) => `${path} (${found.length})`)
  addDigest(all.at(-1)!, [`${PREFIX} ${matches.length} matching lines in all: ${listWithin(counts, NAMED_CHARS)}`])
}
