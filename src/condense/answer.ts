/** An answer past the limit: its start unbroken, what stands out in the rest, its total and the way to go on. */
import { PREFIX } from '../base/marks.js'
import { estimateTokens } from '../tokens/estimate.js'
import type { Analysis } from './budget.js'
import { foldGeneral } from './general/index.js'
import { type Hints, keepExact, type Line } from './line.js'
import { shortenLongLines } from './long-lines.js'
import { recognise } from './recognisers/index.js'

/** Shares of the limit: what the start is sure to get, and what it may grow to if little stands out. */
const SURE_SHARE = 0.5
const FULL_SHARE = 0.85
const RANKS = { start: 0, end: 1, digest: 2, failure: 3, standsOut: 4, moreOfStart: 5 }

/** Keeps the first lines as they came, up to `chars`. The changes to a lockfile end them, since nobody reads those. */
function keepStart(lines: Line[], chars: number): void {
  let size = 0
  for (const [at, line] of lines.entries()) {
    size += line.raw.length + 1
    if (size > FULL_SHARE * chars || line.number !== at + 1 || (line.routine && line.digest)) return
    if (size <= SURE_SHARE * chars) line.rank = RANKS.start
    else if (line.fate !== 'keep') line.rank = RANKS.moreOfStart
    line.fate = 'open'
    keepExact(line)
    if (line.rank === RANKS.start) line.digest = undefined
  }
}

export function analyseAnswer(lines: Line[], count: number, output: string, hints: Hints, limit: number): Analysis {
  const start = output.slice(0, 4 * limit)
  const chars = (limit * start.length) / estimateTokens(start)
  const startChars = Math.floor(SURE_SHARE * chars)
  recognise(lines, { ...hints, startChars })
  foldGeneral(lines, hints)
  shortenLongLines(lines, startChars)
  // Stretches, such as the files of a diff, take turns, so that the last one is not the one to go without.
  let depth = 0
  for (const line of lines) {
    depth = line.fate === 'keep' ? depth + 1 : 0
    line.rank = line.failure ? RANKS.failure : RANKS.standsOut + depth / (depth + 1)
    line.digestRank = RANKS.digest
  }
  for (const line of lines.slice(-2)) line.rank = RANKS.end
  keepStart(lines, chars)
  const total = count > 1 ? `${count} lines` : `${output.length} characters`
  return {
    room: limit,
    notes: [`${PREFIX} ${total} in all; to go on, recall the lines that you need or narrow the query`],
  }
}
