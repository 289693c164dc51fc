import { SearchError } from '../errors.js'
import { LINE_FEED, type Program } from '../pattern/program.js'
import { Address, type Kernel } from './kernel.js'
import { LineFinder } from './line-finder.js'
import { type Context, LineReporter, type LineSink } from './line-reporter.js'
import { MultilineFinder } from './multiline-finder.js'
import { PlainKernel } from './plain-kernel.js'
import { type Read, readFromBytes } from './sources.js'
import { type FileOptions, type Head, LEAST_MARK_BYTE, TextStream, WINDOW_BYTES } from './text-stream.js'
import { WasmKernel } from './wasm-kernel.js'

export type { LineSink, Read }

export interface ScannerOptions {
  /** False chooses the plain JavaScript kernel, which is otherwise the fallback. */
  wasm?: boolean
  /** How much is read at a time. It decides where a late NUL byte cuts a file, so only tests should set it. */
  bufferBytes?: number
  /** How many DFA states are kept, at least 3. Tests lower it to force resets. */
  maxStates?: number
}

export interface QueryOptions extends Partial<Context> {
  /** Once its first element is not 0, scans throw `ABORTED`. */
  abort?: Int32Array
}

export interface ReportOptions {
  /** Without a sink, lines are only counted. */
  sink?: LineSink
  /** How many matches the sink gets, with their context. The count goes on. */
  limit?: number
}

/** Text is searched in stretches of about this size, which bounds the list of hits and the wait for an abort. */
const STRETCH_BYTES = 1 << 18
/** WASM memory cannot shrink, so a kernel that a long line has grown beyond this is dropped. */
const MAX_IDLE_BYTES = 32 << 20

/** The clock is read at every so many checks for an abort, which come at least once a stretch or a new DFA state. */
const CHECKS_PER_CLOCK = 64

/** A scan has run past the scanner's `deadline`. */
export class Overdue extends Error {}

/** Searches files and blocks of text for matching lines. It is synchronous, and one serves a thread for good. */
export class Scanner {
  /** After this `performance.now()`, scans throw `Overdue`. */
  deadline = Infinity
  private checks = 0
  private kernel: Kernel
  private finder: LineFinder | MultilineFinder | undefined
  private context: Context = { before: 0, after: 0 }
  private abort: Int32Array | undefined
  private stream: Pick<TextStream, 'sawNul'> = { sawNul: false }

  constructor(private readonly options: ScannerOptions = {}) {
    this.kernel = createKernel(options)
  }

  /** Whether a NUL byte has been read in the current file, or else in the last one. */
  get sawNul(): boolean {
    return this.stream.sawNul
  }

  /** Sets the query for the scans that follow. */
  begin(program: Program, { before = 0, after = 0, abort }: QueryOptions = {}): void {
    this.context = { before, after }
    this.abort = abort
    if (this.finder?.program.id !== program.id) this.finder = this.createFinder(program)
  }

  /** Searches a file of any size and returns the number of matching lines. Throws `LIMIT_EXCEEDED` at a huge line. */
  scanFile(read: Read, options: FileOptions & ReportOptions = {}): number {
    const window = this.options.bufferBytes ?? WINDOW_BYTES
    const text = this.reserve(window)
    const filled = read(text, 0, window)
    const more = filled === window || filled === 0 ? 0 : read(text, filled, window - filled)
    const ended = filled < window && more === 0
    // Most files end here: they fit the window, and the prefilter finds nothing in them.
    if (ended && text[0]! < LEAST_MARK_BYTE && this.rulesOut(filled)) return 0
    return this.scanStream(read, options, { filled: filled + more, ended })
  }

  private scanStream(read: Read, options: FileOptions & ReportOptions, head: Head): number {
    const { multiline: whole, text: asText } = this.finder?.program ?? {}
    const how = { named: options.named, size: options.size, whole, asText, head }
    const stream = new TextStream(this.kernel, read, how, this.options.bufferBytes ?? WINDOW_BYTES, this.checkAbort)
    const reporter = this.createReporter(options, 1)
    let count = 0
    this.stream = stream
    try {
      for (let more = stream.first(); more; more = !stream.ended && stream.next(reporter?.keep(stream.end))) {
        reporter?.resume(stream.floor, stream.end)
        count += this.scanLines(stream.start, stream.end, reporter)
      }
      return count
    } finally {
      this.finishFile(stream)
    }
  }

  /** Like `scanFile`, for a file that is already in memory. */
  scanBytes(bytes: Uint8Array, { named, sink, limit }: Pick<FileOptions, 'named'> & ReportOptions = {}): number {
    return this.scanFile(readFromBytes(bytes), { named, size: bytes.length, sink, limit })
  }

  /** The buffer that `scanBlock` searches, with room for `length` bytes or more. It is valid until the next call. */
  reserve(length: number): Buffer {
    this.kernel.reserve(length)
    return this.kernel.text
  }

  /** Searches whole lines of decoded text, which the caller has put at the start of the reserved buffer. */
  scanBlock(length: number, options: ReportOptions & { firstLine: number }): number {
    const reporter = this.createReporter(options, options.firstLine)
    reporter?.resume(0, length)
    return length > 0 ? this.scanLines(0, length, reporter) : 0
  }

  /**
   * Passes on the text that a walk would search, in borrowed pieces of whole lines. It needs no query and ignores aborts.
   * Unless the text is `transcoded`, its first byte lies at `offset` in the file.
   */
  readText(
    read: Read,
    { size }: Pick<FileOptions, 'size'>,
    visit: (text: Buffer, start: number, end: number) => void,
  ): { offset: number; transcoded: boolean } {
    const stream = new TextStream(this.kernel, read, { size }, this.options.bufferBytes ?? WINDOW_BYTES, () => {})
    try {
      for (let more = stream.first(); more; more = stream.next()) visit(this.kernel.text, stream.start, stream.end)
      return { offset: stream.offset, transcoded: stream.transcoded }
    } finally {
      this.finishFile(stream)
    }
  }

  /** The line feeds in a range of the buffer. */
  countLines(start: number, end: number): number {
    return this.kernel.countLines(start, end)
  }

  /** The distinct hashes of the 4-grams in a range of the buffer, valid until the next call. It ends the query. */
  gramsOf(start: number, end: number): Int32Array {
    this.finder = undefined
    const first = Address.grams >> 2
    return this.kernel.words.subarray(first, first + this.kernel.listGrams(start, end))
  }

  private rulesOut(length: number): boolean {
    const { finder } = this
    return finder?.search !== undefined && !finder.program.invert && finder.search(0, length) < 0
  }

  private scanLines(start: number, textEnd: number, reporter: LineReporter | undefined): number {
    const { kernel, finder } = this
    if (!finder) throw new Error('Call begin() before scanning.')
    let end = textEnd
    if (kernel.text[end - 1] !== LINE_FEED) kernel.text[end++] = LINE_FEED
    const { multiline, invert } = finder.program
    let count = 0
    for (let from = start; from < end; ) {
      this.checkAbort()
      const isLast = multiline || end - from <= STRETCH_BYTES
      const to = isLast ? end : kernel.indexOf(LINE_FEED, from + STRETCH_BYTES, end) + 1
      const found = finder.find(from, to, Math.min(to, textEnd))
      const lineEnds = invert ? this.otherLines(from, to, found) : found
      reporter?.report(lineEnds, to)
      count += lineEnds.length
      from = to
    }
    return count
  }

  /** The line feeds in `[from, to)` that are not among `lineEnds`. */
  private otherLines(from: number, to: number, lineEnds: number[]): number[] {
    const others: number[] = []
    for (let at = from, next = 0; at < to; at++) {
      at = this.kernel.indexOf(LINE_FEED, at, to)
      if (at === lineEnds[next]) next++
      else others.push(at)
    }
    return others
  }

  private finishFile(stream: TextStream): void {
    this.stream = { sawNul: stream.sawNul } // The stream itself would keep the kernel alive.
    if (this.kernel.text.length <= MAX_IDLE_BYTES) return
    this.kernel = createKernel(this.options)
    this.finder &&= this.createFinder(this.finder.program)
  }

  private createFinder(program: Program): LineFinder | MultilineFinder {
    if (program.multiline) return new MultilineFinder(this.kernel, program, this.checkAbort)
    return new LineFinder(this.kernel, program, this.checkAbort, this.options.maxStates)
  }

  private createReporter({ sink, limit = Infinity }: ReportOptions, firstLine: number): LineReporter | undefined {
    return sink && limit > 0 ? new LineReporter(this.kernel, sink, this.context, limit, firstLine) : undefined
  }

  private readonly checkAbort = (): void => {
    if (this.abort && Atomics.load(this.abort, 0) !== 0) throw new SearchError('ABORTED', 'The search was aborted.')
    if (++this.checks < CHECKS_PER_CLOCK) return
    this.checks = 0
    if (performance.now() > this.deadline) throw new Overdue()
  }
}

function createKernel({ wasm = true }: ScannerOptions): Kernel {
  try {
    return wasm ? new WasmKernel() : new PlainKernel()
  } catch {
    // No WebAssembly, no SIMD, or too little address space. The plain kernel gives the same answers.
    return new PlainKernel()
  }
}
