import { errorOffsets } from './alarm.js'
import { echoesIn } from './echoes.js'
import type { Line } from './line.js'

/** Characters shared among the long lines that are kept, and the least and the most that one of them gets. */
const SHARED_CHARS = 8000
const MIN_CHARS = 400
const MAX_CHARS = 6000
const MIN_FAILURE_CHARS = 700
/** The best ranked errors get more: Maven and linkers put a whole explanation on one line. */
const BEST_FAILURES = { count: 2, chars: 1500 }
/** What is kept around an error word in the part of a line that is cut. */
const BEFORE_ERROR = 80
const AFTER_ERROR = 200
const MAX_ERRORS = 5

/** Shortens kept lines that are very long to their start, their end and the errors between. The first gets at least `startChars`. */
export function shortenLongLines(lines: readonly Line[], startChars = 0): void {
  const long = lines.filter(
    (line) => line.fate === 'keep' && !line.exact && !line.complete && line.text.length > MIN_CHARS,
  )
  const echoes = echoesIn(lines)
  const sharers = long.filter((line) => (echoes.get(line) ?? line.text).length > MIN_CHARS).length
  const share = Math.min(MAX_CHARS, Math.max(MIN_CHARS, Math.floor(SHARED_CHARS / sharers)))
  const failures = long.filter(({ failure }) => failure).sort((a, b) => a.rank - b.rank)
  const best = new Set(failures.slice(0, BEST_FAILURES.count))
  for (const line of long) {
    const least = best.has(line) ? BEST_FAILURES.chars : line.failure || line.inBlock ? MIN_FAILURE_CHARS : 0
    const room = Math.max(share, least)
    if (line.text.length <= room * 1.25) continue
    // Of a line that is mostly lost anyway, a glimpse tells as much as a page.
    const own = line.text.length > 4 * MAX_CHARS ? Math.min(room, MAX_CHARS / 4) : room
    line.text = excerpt(line.text, line === long[0] ? Math.max(own, startChars) : own)
    line.shortened = true
  }
}

function excerpt(text: string, room: number): string {
  let end = Math.floor(room * 0.7)
  const tail = text.length - (room - end)
  let shown = text.slice(0, end)
  const add = (from: number, to: number): void => {
    if (to <= end) return
    shown += from > end ? ` … ${text.slice(from, to)}` : text.slice(end, to)
    end = to
  }
  const middle = end
  for (const offset of errorOffsets(text.slice(middle, tail), MAX_ERRORS)) {
    add(middle + offset - BEFORE_ERROR, middle + offset + AFTER_ERROR)
  }
  add(tail, text.length)
  return shown.toWellFormed()
}
