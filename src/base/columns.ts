// Tables, bars and lists for a terminal.
import { grouped } from './text.js'

/** A name from the ledger, a server or a skill must not be able to steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\uFFFD')
}

/** East Asian characters take two columns. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uff00-\uff60]/g)?.length ?? 0)
}

/** Columns, of which the first `textColumns` are aligned left and the rest right. */
export function table(rows: (string | number)[][], textColumns = 1): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? grouped(cell) : printable(cell))))
  const widths: number[] = []
  for (const row of cells) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))
  const align = (cell: string, at: number): string => {
    const gap = ' '.repeat(widths[at]! - widthOf(cell))
    return at < textColumns ? cell + gap : gap + cell
  }
  return cells.map((row) => row.map(align).join('  ').trimEnd())
}

/** A list, indented and folded at 100 columns. */
export function folded(items: readonly string[]): string[] {
  const lines: string[] = []
  for (const [index, item] of items.entries()) {
    const text = printable(item) + (index < items.length - 1 ? ',' : '')
    if (lines.length > 0 && lines.at(-1)!.length + text.length < 100) lines.push(`${lines.pop()} ${text}`)
    else lines.push(`  ${text}`)
  }
  return lines
}

/** Joins the blocks that are not empty with blank lines. */
export function paragraphs(...blocks: string[][]): string[] {
  return blocks.filter((block) => block.length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block))
}

export const BAR_COLUMNS = 30
const EIGHTHS = ['', '▏', '▎', '▍', '▌', '▋', '▊', '▉']

/** A value below zero is drawn in a lighter shade. */
export function bar(value: number, largest: number): string {
  if (value === 0) return ''
  const eighths = Math.max(1, Math.round((Math.abs(value) / largest) * BAR_COLUMNS * 8))
  return value < 0 ? '░'.repeat(Math.ceil(eighths / 8)) : '█'.repeat(eighths >> 3) + EIGHTHS[eighths % 8]
}
