import type { Line } from '../line.js'

const COLUMNS = /\S(?: {2,}|\t| ?[|│] ?)\S/
const TIMESTAMP = /^\W{0,2}(?:\d{4}[-/]\d\d|\d\d:\d\d|\w{3} [ \d]\d \d\d:|\d+\.\d{3})/
const MIN_ROWS = 10
/** Without its padding. */
const WHOLE_CHARS = 9000

/**
 * The rows of tables that are not long and not monotonous. Each row of such a table is a fact of its own, and that a
 * few of them look alike is chance. `folded` holds the lines that share a template.
 */
export function variedRows(lines: Line[], folded: ReadonlySet<Line>): Line[] {
  const tables: Line[][] = []
  for (const line of lines) {
    if (line.text.length > 400 || !COLUMNS.test(line.text) || TIMESTAMP.test(line.text)) continue
    const table = tables.at(-1)
    if (table && line.number - table.at(-1)!.number <= 2) table.push(line)
    else tables.push([line])
  }
  return tables.filter((rows) => rows.length >= MIN_ROWS && isVaried(rows, folded)).flat()
}

function isVaried(rows: Line[], folded: ReadonlySet<Line>): boolean {
  if (rows.filter((row) => folded.has(row)).length > 0.8 * rows.length) return false
  return rows.reduce((size, { text }) => size + text.replace(/ {2,}/g, ' ').length, 0) <= WHOLE_CHARS
}
