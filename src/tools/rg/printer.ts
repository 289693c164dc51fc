// Lays matches out as ripgrep does. All text here holds one character per byte (latin1), so that lines in any
// encoding come out as they went in.
import type { Match } from '../../search/index.js'
import { asBytes } from './marks.js'
import { paint, type RowMaker } from './rows.js'

export interface Layout {
  lineNumbers: boolean
  columns: boolean
  fileNames: boolean
  heading: boolean
  colour: boolean
  /** Whether context was asked for, which puts `--` between lines that are not neighbours. */
  separators: boolean
  /** Follows each path in place of `:` or a line feed, if set. */
  pathEnd: string | undefined
  rows: RowMaker
}

/** A match whose `line` may be several, with their line feeds. */
export interface Hit extends Match {
  lastLine: number
}

/** A path as it is printed, followed by `end` unless the layout has its own. */
export function pathLabel({ colour, pathEnd }: Layout, path: string, end: string): string {
  return paint(colour, 'path', asBytes(path)) + (pathEnd ?? end)
}

export class LinePrinter {
  private path: string | undefined
  private labels = { match: '', context: '' }
  private lastLine = 0

  constructor(private readonly layout: Layout) {}

  /** The text for one hit and its context. Hits come in order, and no line comes twice. */
  hit({ path, lineNumber, lastLine, line, before = [], after = [] }: Hit): string {
    const first = lineNumber - before.length
    const sameFile = path === this.path && first > this.lastLine
    const gap = !sameFile ? this.startFile(path) : this.layout.separators && first > this.lastLine + 1 ? '--\n' : ''
    const context = (lines: string[], from: number): string =>
      lines.map((text, index) => this.rows(from + index, text, false)).join('')
    this.lastLine = lastLine + after.length
    return gap + context(before, first) + this.rows(lineNumber, line, true) + context(after, lastLine + 1)
  }

  /** The next hit starts a file, even if it has the same path. */
  endTarget(): void {
    this.lastLine = Infinity
  }

  /** What stands for the matches in a binary file that are not shown. */
  binaryNotice(path: string, offset: number): string {
    const name = this.layout.fileNames ? `${paint(this.layout.colour, 'path', asBytes(path))}: ` : ''
    this.path ??= path
    return `${name}binary file matches (found "\\0" byte around offset ${offset})\n`
  }

  private startFile(path: string): string {
    const { layout } = this
    const { heading, fileNames, separators } = layout
    const gap = this.path === undefined ? '' : heading ? '\n' : separators ? '--\n' : ''
    const label = (end: string): string => (fileNames && !heading ? pathLabel(layout, path, end) : '')
    this.path = path
    this.labels = { match: label(':'), context: label('-') }
    return heading && fileNames ? gap + pathLabel(layout, path, '\n') : gap
  }

  private rows(lineNumber: number, lines: string, isMatch: boolean): string {
    const { lineNumbers, columns, colour, rows } = this.layout
    const separator = isMatch ? ':' : '-'
    let printed = ''
    for (const { line, column, text } of rows.rows(lines, lineNumber, isMatch)) {
      printed += isMatch ? this.labels.match : this.labels.context
      if (lineNumbers) printed += paint(colour, 'number', String(lineNumber + line)) + separator
      if (columns && column) printed += paint(colour, 'column', String(column)) + separator
      printed += `${text}\n`
    }
    return printed
  }
}
