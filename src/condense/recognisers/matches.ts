/** What `grep -r` and `rg` print. Every match was asked for, so only a long list is cut, and every file is still named. */

import { PREFIX } from '../../base/marks.js'
import { READ_LIMIT } from '../alarm.js'
import { groupBy, listWithin } from '../collections.js'
import { addDigest, cut, isOpen, keep, keepExact, type Line, type Recogniser, sizeOf } from '../line.js'

/** A search that starts a pipeline, or is fed file names. After a plain `|` it only filters another tool's output. */
const SEARCH = /(?:^|[;&(\n]|xargs(?: -\S+)*|-exec) ?(?:git )?(?:[ef]?grep|rg|ag|ack) /
const MATCH = /^((?:[A-Za-z]:(?=\\))?[^\s:]{0,300}[./][^\s:]{0,100}|[A-Z]\w{3,20}):(?:(\d+):)?/
const CONTEXT = /^(?:--$|[^\s:]{1,300}-\d+-)/

/** Up to this size, every match is shown. */
const WHOLE_MATCHES_CHARS = 12_000
const SHOWN_CHARS = 5000
const NAMED_CHARS = 8000
const MIN_MATCHES = 5
const MAX_ROWS = 60
/** A longer match is in a minified file. */
const MAX_LINE_CHARS = 500

interface Match {
  line: Line
  /** Empty for a line of context. */
  path: string
  row?: string | undefined
  text: string
}

export const recogniseMatches: Recogniser = (lines, { command, startChars = 0 }) => {
  if (!SEARCH.test(command)) return
  const found = lines.flatMap((line) => (isOpen(line) && parseMatch(line)) || [])
  const all = found.map(({ line }) => line)
  const matches = found.filter(({ path }) => path)
  if (found.length < MIN_MATCHES) return
  // Matches in logs are lines of a log, and the general path knows best what is odd among those.
  if (sizeOf(all) <= WHOLE_MATCHES_CHARS) all.forEach(show)
  else if (matches.some(({ path }) => !/\.(?:log|jsonl)\b/.test(path))) foldMatches(matches, all, startChars)
}

function parseMatch(line: Line): Match | undefined {
  const start = line.text.slice(0, READ_LIMIT)
  if (CONTEXT.test(start) && !/^\S+:\d+:/.test(start)) return { line, path: '', text: '' }
  const match = MATCH.exec(start)
  return match ? { line, path: match[1]!, row: match[2], text: start.slice(match[0].length).trim() } : undefined
}

function show(line: Line): void {
  if (line.text.length > MAX_LINE_CHARS) keep(line)
  else keepExact(line)
}

/** Each file with the numbers of its matching lines, or if that takes too much room, with their count. */
function listFiles(matches: Match[]): string {
  const files = [...groupBy(matches, ({ path }) => path)]
  const counted = ([path, found]: [string, Match[]]): string => `${path} (${found.length})`
  const placed = files.map((file) => {
    const rows = file[1].flatMap(({ row }) => row ?? [])
    return rows.length > 0 && rows.length <= MAX_ROWS ? `${file[0]}:${rows.join(',')}` : counted(file)
  })
  return placed.join(' ').length <= NAMED_CHARS ? placed.join(' ') : listWithin(files.map(counted), NAMED_CHARS)
}

/**
 * Of the matches after the first `startChars`, which are shown anyway, shows those whose wording is rarest, such as the
 * definition among its uses, spread over the files.
 */
function foldMatches(matches: Match[], all: Line[], startChars: number): void {
  let size = 0
  const first = all.find(({ raw }) => {
    size += raw.length + 1
    return size > startChars
  })
  const later = matches.filter(({ line }) => first && line.number >= first.number)
  const shapes = groupBy(later, ({ text }) => text.replace(/\d+|'[^']*'|"[^"]*"/g, '').slice(0, 60))
  const examples = [...shapes.values()].sort((a, b) => a.length - b.length).map((same) => same[0]!)
  const turns = [...groupBy(examples, ({ path }) => path).values()].flatMap((file) => [...file.entries()])
  let left = SHOWN_CHARS
  for (const [, { line }] of turns.sort((a, b) => a[0] - b[0])) {
    left -= Math.min(line.text.length, MAX_LINE_CHARS) + 30
    if (left < 0) break
    show(line)
  }
  all.forEach(cut)
  addDigest(all.at(-1)!, [
    `${PREFIX} ${matches.length} matching lines in all; the later ones are in ${listFiles(later)}`,
  ])
}
