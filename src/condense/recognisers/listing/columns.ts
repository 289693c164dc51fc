/** Numbers, dates or hashes and then a path, as from `unzip -l`, `git ls-tree -l` and `sha256sum`. */
import { keep, type Line, type Recogniser, runsOf } from '../../line.js'
import { type Entry, entryOf, foldEntries } from './entries.js'

const ROW = /^ *((?:(?:\d[\d:-]{0,18}|[0-9a-f]{32,64}|blob|tree)[ \t]+){1,5})([^\s\d]\S*)$/
const MIN_ROWS = 60
const LARGEST = 3

interface Row extends Entry {
  /** Its last plain number, which is a size in these formats. */
  size: number
}

export const recogniseColumns: Recogniser = (lines) => {
  for (const rows of runsOf(lines, MIN_ROWS, parseRow)) {
    const named = new Set(rows.filter(({ folder }) => folder).map(({ folder, name }) => folder + name))
    // A log of requests has the same look, but names each path many times.
    if (named.size < 0.8 * rows.length) continue
    for (const { line } of rows.toSorted((a, b) => b.size - a.size).slice(0, LARGEST)) keep(line)
    foldEntries(rows)
  }
}

function parseRow(line: Line): Row | undefined {
  const match = ROW.exec(line.text)
  if (!match) return undefined
  const size = match[1]!.split(/\s+/).findLast((cell) => /^\d{1,15}$/.test(cell))
  return { ...entryOf(line, match[2]!), size: Number(size ?? 0) }
}
