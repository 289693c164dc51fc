import { CARRIAGE_RETURN, LINE_FEED } from '../pattern/program.js'
import type { Kernel } from './kernel.js'

/**
 * Receives lines in order, each once. `text[start, end)` is the line without `\n` or `\r\n`, and is only borrowed.
 * `isMatch` is false for a line of context. `isOpen` is true for a last line that has no line feed.
 */
export type LineSink = (
  text: Buffer,
  start: number,
  end: number,
  lineNumber: number,
  isMatch: boolean,
  isOpen: boolean,
) => void

export interface Context {
  before: number
  after: number
}

/** Numbers the matching lines of one file and sends them to a sink with their context, piece by piece. */
export class LineReporter {
  /** The first line that has been neither sent nor passed over, and its number. */
  private cursor = 0
  private lineNumber: number
  private afterLeft = 0
  private textEnd = 0

  constructor(
    private readonly kernel: Kernel,
    private readonly sink: LineSink,
    private readonly context: Context,
    private matchesLeft: number,
    firstLine: number,
  ) {
    this.lineNumber = firstLine
  }

  /** Starts on a piece of text. `floor` is where the lines that `keep` asked for now begin. */
  resume(floor: number, textEnd: number): void {
    this.cursor = floor
    this.textEnd = textEnd
  }

  /** Reports the lines that end at `lineEnds`, which are all the matches below `to` that it has not had yet. */
  report(lineEnds: number[], to: number): void {
    const { kernel } = this
    for (let i = 0; i < lineEnds.length && this.matchesLeft > 0; i++, this.matchesLeft--) {
      const lineEnd = lineEnds[i]!
      const lineStart = kernel.lineStart(this.cursor, lineEnd)
      this.sendAfter(lineStart)
      this.skipToContextOf(lineStart)
      while (this.cursor < lineStart) this.send(kernel.indexOf(LINE_FEED, this.cursor, lineStart), false)
      this.send(lineEnd, true)
      this.afterLeft = this.context.after
    }
    this.sendAfter(to)
  }

  /** Ends a piece that is not the last, and returns the position from which its lines may yet be needed as context. */
  keep(end: number): number {
    if (this.matchesLeft <= 0) return end
    const { before } = this.context
    // Trimming only once there is twice as much as needed keeps a huge context linear.
    if (before === 0 || this.kernel.countLines(this.cursor, end) > 2 * before) this.skipToContextOf(end)
    return this.cursor
  }

  private sendAfter(to: number): void {
    for (; this.afterLeft > 0 && this.cursor < to; this.afterLeft--) {
      this.send(this.kernel.indexOf(LINE_FEED, this.cursor, to), false)
    }
  }

  private skipToContextOf(lineStart: number): void {
    let first = lineStart
    for (let left = this.context.before; left > 0 && first > this.cursor; left--) {
      first = this.kernel.lineStart(this.cursor, first - 1)
    }
    if (first > this.cursor) this.lineNumber += this.kernel.countLines(this.cursor, first)
    this.cursor = first
  }

  private send(lineEnd: number, isMatch: boolean): void {
    const { text } = this.kernel
    const isOpen = lineEnd >= this.textEnd
    const crlf = lineEnd > this.cursor && text[lineEnd - 1] === CARRIAGE_RETURN && !isOpen
    this.sink(text, this.cursor, crlf ? lineEnd - 1 : lineEnd, this.lineNumber++, isMatch, isOpen)
    this.cursor = lineEnd + 1
  }
}
