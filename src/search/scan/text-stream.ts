// Reads a file into the kernel's memory as the text that ripgrep would search, a piece of whole lines at a time.
//
// In a walk, ripgrep drops the buffer in which it meets a NUL but keeps the matches from earlier ones. So the window here
// has the size of its buffer and grows as that does, which puts the cut on the same line.
import { SearchError } from '../errors.js'
import { LINE_FEED } from '../pattern/program.js'
import type { Kernel } from './kernel.js'
import { type Read, readUtf16 } from './sources.js'

export const WINDOW_BYTES = 1 << 16
const WINDOW_GROWTH = 3
/** The longest line, with the context before it. Twice this is too long for a JavaScript string. */
const MAX_LINE_BYTES = 256 << 20
const UTF16_MARKS = new Map([
  [0xfffe, 'utf-16le'],
  [0xfeff, 'utf-16be'],
])
const UTF8_MARK = 0xefbbbf
const UTF8_MARK_BYTES = 3
/** No byte order mark starts with a lower byte. */
export const LEAST_MARK_BYTE = 0xef

export interface FileOptions {
  /** Whether the file was asked for by name. A walk stops at a NUL byte; a named file is searched to its end. */
  named?: boolean
  /** The file's size, if known, which saves the read that finds its end. */
  size?: number
}

/** The first bytes of a file, already in the kernel's memory. */
export interface Head {
  filled: number
  ended: boolean
}

interface StreamOptions extends FileOptions {
  head?: Head
  /** The file is one piece. Like `rg -U`, it then looks for a NUL byte only in the first window. */
  whole?: boolean
  /** A NUL byte is like any other. */
  asText?: boolean
}

export class TextStream {
  /** The current piece. It ends with a line feed unless it is the last. */
  start = 0
  end = 0
  /** Where the lines that were kept from earlier pieces begin. They run up to `start`. */
  floor = 0
  /** Whether this piece is known to be the last. */
  ended = false
  sawNul = false
  /** The bytes of a UTF-8 byte order mark that the text leaves out. */
  offset = 0
  transcoded = false
  private filled = 0
  private bytesRead = 0
  /** Up to here the text has been checked for NUL bytes, and has no line feed past `start`. */
  private checked = 0
  private size: number | undefined

  constructor(
    private readonly kernel: Kernel,
    private read: Read,
    private readonly options: StreamOptions,
    private window: number,
    private readonly checkAbort: () => void,
  ) {
    this.size = options.size
    this.filled = this.bytesRead = options.head?.filled ?? 0
    this.ended = options.head?.ended ?? false
  }

  /** Moves to the first piece. False if there is no text. */
  first(): boolean {
    this.fill(Math.max(this.window, UTF8_MARK_BYTES))
    this.readByteOrderMark()
    return this.options.whole ? this.findWhole() : this.findPiece()
  }

  /** Moves to the next piece, keeping the current one from `keepFrom` on. False at the end. */
  next(keepFrom = this.end): boolean {
    if (this.ended) return false
    if (keepFrom > 0) this.kernel.text.copyWithin(0, keepFrom, this.filled)
    this.floor = 0
    this.start = this.end - keepFrom
    this.filled -= keepFrom
    this.checked = this.filled
    return this.findPiece()
  }

  private readByteOrderMark(): void {
    const { text } = this.kernel
    if (this.filled < 2 || text[0]! < LEAST_MARK_BYTE) return
    const encoding = UTF16_MARKS.get(text.readUInt16BE(0))
    if (encoding) {
      this.read = readUtf16(encoding, text.subarray(2, this.filled), this.ended ? () => 0 : this.read)
      this.transcoded = true
      this.ended = false
      this.size = undefined
      this.filled = 0
    } else if (this.filled >= UTF8_MARK_BYTES && text.readUIntBE(0, UTF8_MARK_BYTES) === UTF8_MARK) {
      this.offset = this.floor = this.start = this.checked = UTF8_MARK_BYTES
    }
  }

  private findPiece(): boolean {
    for (;;) {
      this.fill(this.start + this.window)
      if (this.stopsAtNul()) return false
      this.end = this.ended ? this.filled : this.kernel.lineStart(this.checked, this.filled)
      if (this.ended || this.end > this.checked) return this.end > this.start
      this.checked = this.filled
      if (this.filled - this.floor > MAX_LINE_BYTES) throw tooLong()
      this.window = Math.min(this.window * WINDOW_GROWTH, MAX_LINE_BYTES + 1)
    }
  }

  private findWhole(): boolean {
    this.fill(this.start + this.window)
    if (this.stopsAtNul()) return false
    while (!this.ended) {
      if (this.filled > MAX_LINE_BYTES) throw tooLong('A file that is searched across lines')
      this.fill(Math.min(2 * this.filled, MAX_LINE_BYTES + 1))
    }
    this.end = this.filled
    return this.end > this.start
  }

  private stopsAtNul(): boolean {
    return !this.options.asText && this.kernel.hasNul(this.checked, this.filled) && !this.readsPastNul()
  }

  /** ripgrep searches a named file as it is, except that it ends lines at NUL bytes in one that has a byte order mark. */
  private readsPastNul(): boolean {
    this.sawNul = true
    const { named = false } = this.options
    if (named && (this.transcoded || this.offset > 0)) {
      const { text } = this.kernel
      for (let at = this.checked; at < this.filled; at++) if (text[at] === 0) text[at] = LINE_FEED
    }
    return named
  }

  private fill(to: number): void {
    if (this.ended) return
    if (to - this.floor > 2 * MAX_LINE_BYTES) throw tooLong()
    this.kernel.reserve(to)
    while (this.filled < to && !this.ended) {
      this.checkAbort()
      const wanted = Math.min(to - this.filled, 64 * WINDOW_BYTES)
      const count = this.read(this.kernel.text, this.filled, wanted)
      this.filled += count
      this.bytesRead += count
      this.ended = count === 0 || (count < wanted && this.bytesRead === this.size)
    }
  }
}

function tooLong(what = 'A line, with its context,'): SearchError {
  return new SearchError('LIMIT_EXCEEDED', `${what} is longer than ${MAX_LINE_BYTES >> 20} MiB.`)
}
