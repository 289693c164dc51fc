// Lays matches out as ripgrep does. All text here holds one character per byte (latin1), so that lines in any
// encoding come out as they went in.
import type { Match } from '../../search/index.js'

export interface Layout {
  lineNumbers: boolean
  fileNames: boolean
  heading: boolean
  colour: boolean
  onlyMatching: boolean
  /** Whether context was asked for, which puts `--` between lines that are not neighbours. */
  separators: boolean
  /** The byte ranges of the matches in a line. */
  spans(line: string): [number, number][]
}

const COLOURS = { path: '35', number: '32', match: '1m\x1b[31' }

export function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1')
}

export function paint(layout: Pick<Layout, 'colour'>, role: keyof typeof COLOURS, text: string): string {
  return layout.colour ? `\x1b[0m\x1b[${COLOURS[role]}m${text}\x1b[0m` : text
}

export class LinePrinter {
  private path: string | undefined
  private label = ''
  private lastLine = 0
  /** The context below the last match. It waits, because the next match may lie inside it. */
  private pending: string[] = []

  constructor(private readonly layout: Layout) {}

  /** The text for one match, and for any context that it settles. Matches come in order. */
  match({ path, lineNumber, line, before = [], after = [] }: Match): string {
    const sameFile = path === this.path && lineNumber > this.lastLine
    let text = sameFile ? this.flush(lineNumber - this.lastLine - 1) : this.flush() + this.startFile(path)
    const first = Math.max(lineNumber - before.length, this.lastLine + 1)
    if (sameFile && this.layout.separators && first > this.lastLine + 1) text += '--\n'
    for (let number = first; number < lineNumber; number++)
      text += this.row(number, '-', before.at(number - lineNumber)!)
    this.lastLine = lineNumber
    this.pending = after
    return text + this.matchRows(lineNumber, line)
  }

  /** The context that is still waiting. The next match starts a file, even if it has the same path. */
  endTarget(): string {
    const text = this.flush()
    this.lastLine = Infinity
    return text
  }

  /** What stands for the matches in a binary file that are not shown. */
  binaryNotice(path: string, offset: number): string {
    const name = this.layout.fileNames ? `${paint(this.layout, 'path', asBytes(path))}: ` : ''
    this.path ??= path
    return `${this.flush()}${name}binary file matches (found "\\0" byte around offset ${offset})\n`
  }

  private flush(most = Infinity): string {
    const lines = this.pending.slice(0, most)
    this.pending = []
    return lines.map((line) => this.row(++this.lastLine, '-', line)).join('')
  }

  private startFile(path: string): string {
    const { heading, fileNames, separators } = this.layout
    const gap = this.path === undefined ? '' : heading ? '\n' : separators ? '--\n' : ''
    this.path = path
    this.label = paint(this.layout, 'path', asBytes(path))
    this.lastLine = 0
    return heading && fileNames ? `${gap}${this.label}\n` : gap
  }

  private row(number: number, separator: string, text: string): string {
    const { fileNames, heading, lineNumbers } = this.layout
    const name = fileNames && !heading ? this.label + separator : ''
    return `${name}${lineNumbers ? paint(this.layout, 'number', String(number)) + separator : ''}${text}\n`
  }

  private matchRows(number: number, line: string): string {
    const { colour, onlyMatching } = this.layout
    if (!colour && !onlyMatching) return this.row(number, ':', line)
    const spans = this.layout.spans(line)
    const matched = ([start, end]: [number, number]): string =>
      end > start ? paint(this.layout, 'match', line.slice(start, end)) : ''
    if (onlyMatching) return spans.map((span) => this.row(number, ':', matched(span))).join('')
    const runs = joinTouching(spans)
    const parts = runs.map((run, index) => line.slice(runs[index - 1]?.[1] ?? 0, run[0]) + matched(run))
    return this.row(number, ':', parts.join('') + line.slice(runs.at(-1)?.[1] ?? 0))
  }
}

function joinTouching(spans: [number, number][]): [number, number][] {
  const runs: [number, number][] = []
  for (const [start, end] of spans) {
    const last = runs.at(-1)
    if (last?.[1] === start) last[1] = end
    else runs.push([start, end])
  }
  return runs
}
