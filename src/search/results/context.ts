// Gives matches their lines of context, in time and memory that grow with the lines, however many matches share them.
import type { Match } from '../types.js'

export interface Context {
  before: number
  after: number
  /** See `GrepQuery.contextOnce`. */
  once: boolean
}

/** A longer list of context is copied only if the caller reads it. */
const MAX_EAGER_LINES = 64

/** Sets `match[side]` to a range of `lines`, which may only grow from now on. */
function attach(match: Match, side: 'before' | 'after', lines: string[], from: number, to: number): void {
  if (to - from <= MAX_EAGER_LINES) {
    match[side] = lines.slice(from, to)
    return
  }
  let copy: string[] | undefined
  Object.defineProperty(match, side, {
    enumerable: true,
    configurable: true,
    get: () => (copy ??= lines.slice(from, to)),
    set(value: string[]) {
      copy = value
    },
  })
}

/** Takes the lines of one file in order. A line of context may itself be a match. */
export class ContextCollector {
  /** Consecutive lines, of which the first has the number `firstNumber`. */
  private lines: string[] = []
  private firstNumber = 0
  /** Matches that may get more lines after them, the oldest from `firstOpen` on. */
  private open: Match[] = []
  private firstOpen = 0
  /** With `once`, the last line that has been given out. */
  private given = 0

  constructor(private readonly context: Context) {}

  /** `match` is set if the line is one. Matches move to `done` once they have all their lines. */
  add(line: string, lineNumber: number, match: Match | undefined, done: Match[]): void {
    const { before, after, once } = this.context
    if (lineNumber !== this.firstNumber + this.lines.length) {
      this.finish(done)
      this.firstNumber = lineNumber
    }
    if (match) {
      if (once) this.closeUpTo(Infinity, done)
      const from = Math.max(lineNumber - before, this.given + 1, this.firstNumber)
      attach(match, 'before', this.lines, from - this.firstNumber, this.lines.length)
      this.open.push(match)
    }
    this.lines.push(line)
    this.closeUpTo(lineNumber - after, done)
    if (this.lines.length > 2 * Math.max(before, after) + MAX_EAGER_LINES) this.dropOldLines()
  }

  /** Ends a file, or a run of consecutive lines. */
  finish(done: Match[]): void {
    this.closeUpTo(Infinity, done)
    this.lines = []
    this.open = []
    this.firstOpen = this.firstNumber = this.given = 0
  }

  /** The open matches up to the line `last` get the lines that have come after them. */
  private closeUpTo(last: number, done: Match[]): void {
    const { lines, open, firstNumber } = this
    while (this.firstOpen < open.length && open[this.firstOpen]!.lineNumber <= last) {
      const match = open[this.firstOpen++]!
      attach(match, 'after', lines, match.lineNumber + 1 - firstNumber, lines.length)
      if (this.context.once) this.given = firstNumber + lines.length - 1
      done.push(match)
    }
  }

  /** Makes new lists, because finished matches may still refer to the old one. */
  private dropOldLines(): void {
    const dropped = this.lines.length - Math.max(this.context.before, this.context.after)
    this.lines = this.lines.slice(dropped)
    this.firstNumber += dropped
    this.open = this.open.slice(this.firstOpen)
    this.firstOpen = 0
  }
}
