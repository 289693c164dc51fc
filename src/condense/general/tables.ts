import { type Line, runsOf } from '../line.js'

const COLUMNS = /\S(?: {2,}|\t| ?[|│] ?)\S/
const TIMESTAMP = /^\W{0,2}(?:\d{4}[-/]\d\d|\d\d:\d\d|\w{3} [ \d]\d \d\d:|\d+\.\d{6})/
const AMOUNT = /^-?\d{1,12}(?:\.\d+)?%?$/
const MIN_ROWS = 10
const MAX_COLUMNS = 12
/** A varied table is shown whole up to this size, not counting its padding. */
const WHOLE_CHARS = 9000
/** First rows that are always shown, since a table is often sorted by what its reader cares about. */
const TOP_ROWS = 5

export interface TableRows {
  /** To be shown whatever the templates say. */
  telling: Line[]
  /** Rows of a long table of measurements, such as a profile. They are not kept just for having a unique name. */
  measured: Set<Line>
}

/** Looks at each table among `lines`. `folded` holds the lines that share a template. */
export function readTables(lines: Line[], folded: ReadonlySet<Line>): TableRows {
  const telling: Line[][] = []
  const measured = new Set<Line>()
  for (const rows of findTables(lines)) {
    const long = rows.reduce((size, { text }) => size + text.replace(/ {2,}/g, ' ').length, 0) > WHOLE_CHARS
    const distinct = new Set(rows.map(({ text }) => text)).size >= 0.9 * rows.length
    const varied = distinct && rows.filter((row) => folded.has(row)).length <= 0.8 * rows.length
    // Each row of a short, varied table is a fact of its own, and that a few of them look alike is chance.
    if (varied && !long) {
      telling.push(rows)
      continue
    }
    const columns = amountColumns(rows)
    const ranking = long && columns.length >= 3
    if (ranking) for (const row of rows) measured.add(row)
    telling.push(rows.slice(0, ranking ? 3 * TOP_ROWS : TOP_ROWS))
    for (const amounts of columns) telling.push(extremes(amounts, ranking ? TOP_ROWS : 1).map((at) => rows[at]!))
  }
  return { telling: telling.flat(), measured }
}

/** The runs of rows. One line between two runs, such as a subtotal, does not start another table. */
function findTables(lines: Line[]): Line[][] {
  const tables: Line[][] = []
  for (const rows of runsOf(lines, MIN_ROWS, (line) => (isRow(line) ? line : undefined))) {
    const above = tables.at(-1)
    if (above && rows[0]!.number - above.at(-1)!.number <= 2) for (const row of rows) above.push(row)
    else tables.push(rows)
  }
  return tables
}

function isRow({ text }: Line): boolean {
  return text.length <= 400 && COLUMNS.test(text) && !TIMESTAMP.test(text)
}

/** The columns that mostly hold numbers, with NaN for the other cells. */
function amountColumns(rows: Line[]): number[][] {
  const cells = rows.map(({ text }) => text.trim().split(/[\s|│]+/, MAX_COLUMNS))
  return Array.from({ length: MAX_COLUMNS }, (_, column) =>
    cells.map((row) => (AMOUNT.test(row[column] ?? '') ? Number.parseFloat(row[column]!) : Number.NaN)),
  ).filter((amounts) => amounts.filter(Number.isNaN).length <= rows.length / 2)
}

/** Where the `count` largest amounts are, and the smallest, leaving out those that tie with the rest. */
function extremes(amounts: number[], count: number): number[] {
  const sorted = Float64Array.from(amounts.filter((amount) => !Number.isNaN(amount))).sort()
  const above = sorted.at(-1 - count) ?? Number.POSITIVE_INFINITY
  return [...amounts.keys()].filter((at) => amounts[at]! > above || amounts[at]! < sorted[1]!)
}
