/** `ls -l`, `ls -lR` and `tar -tv`. Links, and files of an odd size, mode or owner, keep their whole line. */
import { groupBy } from '../../collections.js'
import { cut, isBlank, isOpen, keep, type Line, type Recogniser, sizeOf } from '../../line.js'
import { amountOf, type Entry, entryOf, foldEntries, WHOLE_CHARS } from './entries.js'

/** The date is whatever ends in a time or a year, so that any locale will do. */
const ROW =
  /^([-dlcbps][-rwxsStT]{9})[.+@]? +(?:\d+ +)?(\S+(?: +\S+)??) +(\d[\d.,]*)([KMGT]?) .{3,24}?(?:\d\d:\d\d(?::[\d.]+)?(?: [+-]\d{4})?| \d{4}) (.+)$/
const TOTAL = /^\S+ [\d.,]+[KMGT]?$/
const MAX_PER_ODDITY = 8

interface Row extends Entry {
  access: string
  bytes: number
  heading: Line | undefined
}

export const recogniseLongListing: Recogniser = (lines) => {
  const { rows, frame } = parseRows(lines)
  if (rows.length === 0) return
  if (sizeOf(rows.map(({ line }) => line)) <= WHOLE_CHARS) {
    for (const line of frame.concat(rows.map((row) => row.line))) keep(line)
    return
  }
  for (const { line, heading } of oddRows(rows)) {
    keep(line)
    if (heading) keep(heading)
  }
  foldEntries(rows, 0)
  frame.forEach(cut)
}

/** `frame` is what surrounds the rows: headings, block totals, `.` and `..`. */
function parseRows(lines: Line[]): { rows: Row[]; frame: Line[] } {
  const rows: Row[] = []
  const frame: Line[] = []
  let heading: Line | undefined
  lines.forEach((line, at) => {
    const match = isOpen(line) && ROW.exec(line.text)
    if (!match) return
    const total = lines[at - 1]
    if (total && TOTAL.test(total.text)) {
      heading = lines[at - 2]?.text.endsWith(':') ? lines[at - 2] : undefined
      frame.push(total)
      if (heading) frame.push(heading)
      if (heading && lines[at - 3] && isBlank(lines[at - 3]!)) frame.push(lines[at - 3]!)
    }
    const [, mode, owner, size, unit, rest] = match as unknown as string[]
    const name = rest!.split(' -> ')[0]!.trim().replace(/\/$/, '')
    if (name === '.' || name === '..') frame.push(line)
    else {
      const path = `${heading ? `${heading.text.slice(0, -1)}/` : ''}${name}${mode![0] === 'd' ? '/' : ''}`
      const bytes = amountOf(size!, unit!)
      rows.push({ ...entryOf(line, path), access: `${mode} ${owner!.replace(/ +/, ' ')}`, bytes, heading })
    }
  })
  return { rows, frame }
}

function oddRows(rows: Row[]): Row[] {
  const files = rows.filter(({ access }) => access[0] !== 'd')
  const rareAccess = [...groupBy(files, ({ access }) => access).values()]
    .filter((same) => same.length <= Math.max(2, files.length / 20))
    .sort((a, b) => a.length - b.length)
  const bySize = files.toSorted((a, b) => b.bytes - a.bytes)
  const usual = bySize[MAX_PER_ODDITY]?.bytes ?? 0
  const large = bySize.filter(({ bytes }, rank) => rank === 0 || bytes > 2 * usual)
  const empty = files.filter(({ bytes }) => bytes === 0)
  return [rows.slice(0, 1), rareAccess.flat(), large, empty.length <= 3 ? empty : []].flatMap((odd) =>
    odd.slice(0, MAX_PER_ODDITY),
  )
}
