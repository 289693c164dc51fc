// Decides when output is printed. It is held so that it can be condensed as a whole, but a host may kill the command
// at any moment. So it goes to a spool as it comes, its start is printed early, and a long wait is explained.
import { isatty } from 'node:tty'
import { stripVTControlCharacters } from 'node:util'
import { addressSpaceLeft } from '../../base/address-space.js'
import { hasUtf16Mark, isBinary } from '../../base/binary.js'
import { PREFIX } from '../../base/marks.js'
import { errorMessage } from '../../base/text.js'
import { openSpool, type Spool } from '../../conversation/unfinished.js'
import { type Stream, writeAll } from './descriptors.js'

const MAX_HELD_BYTES = 256 * 2 ** 20
/** Under `ulimit -v`, the share of what is left that may be held. Condensing makes several copies. */
const HELD_SHARE = 1 / 8
/** Output up to this size is never condensed, so printing it early costs little. */
const EARLY_BYTES = 2048
/** A flood has grown past `EARLY_BYTES` by then, and so nothing of it is printed twice. */
const EARLY_MS = 500
const FIRST_NOTE_MS = 5000
/** Each note comes this many times later than the last: five notes in ten minutes. */
const NOTE_BACKOFF = 3
const NOTE_CHARS = 160
const MAX_TIMER_MS = 2 ** 31

interface Chunk {
  stream: Stream
  bytes: Buffer
  printed: boolean
}

export interface Held {
  /** Both streams, in the order in which they came. */
  output: Buffer
  /** The start of `output`, which has been printed already. */
  head: string
  /** Winnow's own lines that have been printed meanwhile. */
  notes: string
  /** Set if a terminal has shown all of it. */
  watched: boolean
}

/** Resolves with the text to print in place of the output, or with nothing to print it as it came. */
type Shorten = (held: Held) => Promise<string | undefined>

export interface CaptureOptions {
  home: string
  /** The command line, by which the user knows a killed run. */
  command: string
  /** Print nothing but the text that `finish` is given, and hand it binary output too. */
  silent?: boolean | undefined
}

/** Everything in the order that it came, except that no stream breaks into a line of another. */
function merge(chunks: Chunk[]): Buffer {
  const parts: Buffer[] = []
  const unfinished = new Map<Stream, Buffer[]>()
  for (const { stream, bytes } of chunks) {
    const end = bytes.lastIndexOf(10) + 1
    const held = unfinished.get(stream) ?? []
    if (end > 0) for (const part of [...held.splice(0), bytes.subarray(0, end)]) parts.push(part)
    held.push(bytes.subarray(end))
    unfinished.set(stream, held)
  }
  return Buffer.concat(parts.concat([...unfinished.values()].flat()))
}

export class Capture {
  /** The first failure to print, other than a reader that has had enough. */
  fault: Error | undefined
  private chunks: Chunk[] = []
  private size = 0
  /** Set once holding has been given up. Output then passes as it comes. */
  private released = false
  private spool: Spool | undefined
  private unstored: unknown
  /** For each stream that has begun, whether it began with a UTF-16 byte order mark. */
  private readonly wide = new Map<Stream, boolean>()
  private readonly broken = new Set<Stream>()
  private readonly limit = Math.min(MAX_HELD_BYTES, addressSpaceLeft() * HELD_SHARE)
  private readonly terminals = [1, 2].filter((stream) => isatty(stream))
  private writing: Promise<void> = Promise.resolve()
  private early: NodeJS.Timeout | undefined
  private nextNote: NodeJS.Timeout | undefined
  private notes = ''
  private midLine = false

  constructor(private readonly options: CaptureOptions) {
    if (!options.silent) this.scheduleNote(0, FIRST_NOTE_MS, 0)
  }

  /** Resolves when more may be read. Rejects if no more is wanted. */
  async take(stream: Stream, bytes: Buffer): Promise<void> {
    this.size += bytes.length
    if (!this.wide.has(stream)) this.wide.set(stream, hasUtf16Mark(bytes))
    const chunk = { stream, bytes, printed: false }
    this.chunks.push(chunk)
    if (this.options.silent) {
      if (this.size > this.limit) throw new Error('too much output')
      this.record(bytes)
      return
    }
    this.released ||= this.size > this.limit || (!this.wide.get(stream) && isBinary(bytes)) || !this.record(bytes)
    if (this.released) await this.release()
    else if (this.terminals.includes(stream)) await this.print([chunk])
    else this.early ??= setTimeout(() => this.printEarly(), EARLY_MS)
    if (this.broken.has(stream)) throw new Error('the reader has gone')
  }

  /** Prints to `target` what `shorten` makes of the output, or else the rest of it as it came. */
  async finish(target: Stream, shorten: Shorten): Promise<void> {
    clearTimeout(this.early)
    clearTimeout(this.nextNote)
    const text = this.released ? undefined : await this.shortened(target, shorten)
    if (text !== undefined) {
      await this.say(target, text)
      // A note has named the spool, so its id must go on working.
      return this.spool?.close(this.notes !== '')
    }
    if (this.options.silent) this.chunks = []
    await this.release()
    if (this.unstored && this.size >= EARLY_BYTES) {
      await this.say(
        2,
        `winnow: output was left whole, because it could not be stored: ${errorMessage(this.unstored)}\n`,
      )
    }
  }

  private async shortened(target: Stream, shorten: Shorten): Promise<string | undefined> {
    const { chunks, notes, wide, options } = this
    try {
      if (this.size > this.limit) {
        throw new Error(
          `the output is over ${Math.floor(this.limit / 2 ** 20)} MiB. Without --json it passes through whole.`,
        )
      }
      const output = merge(chunks)
      // Lines of UTF-16 cannot be merged with those of another stream.
      if (!options.silent && [...wide.values()].includes(true) && (wide.size > 1 || isBinary(output))) return undefined
      const watched = !options.silent && this.terminals.includes(target)
      const head = watched ? '' : merge(chunks.filter(({ printed }) => printed)).toString()
      return await shorten({ output, head, notes, watched })
    } catch (error) {
      if (options.silent) this.fault = error as Error
      return undefined // The output is printed as it came.
    }
  }

  /** Says whether `bytes` would survive a kill. */
  private record(bytes: Buffer): boolean {
    try {
      this.spool ??= openSpool(this.options.home, this.options.command)
      this.spool.append(bytes)
      return true
    } catch (error) {
      if (!this.options.silent) this.unstored = error
      return false
    }
  }

  private async release(): Promise<void> {
    await this.print(this.chunks.splice(0))
    this.spool?.close(false)
    this.spool = undefined
  }

  private printEarly(): void {
    if (this.size >= EARLY_BYTES) return
    this.early = undefined
    void this.print(this.chunks)
  }

  /** `now` and `at` count from the start. `noted` is how much had come by the last note. */
  private scheduleNote(now: number, at: number, noted: number): void {
    const tick = (): void => {
      if (this.size > noted && this.size >= EARLY_BYTES) this.note(at / 1000)
      this.scheduleNote(at, at * NOTE_BACKOFF, this.size)
    }
    if (at < MAX_TIMER_MS) this.nextNote = setTimeout(tick, at - now).unref()
  }

  /** Says where a command has got to, and how to read the rest if it is never printed. */
  private note(seconds: number): void {
    const last = this.chunks.findLast(({ printed }) => !printed)
    if (!last || !this.spool) return
    const tail = this.wide.get(last.stream) ? '' : last.bytes.subarray(-4 * NOTE_CHARS).toString()
    const line = stripVTControlCharacters(tail)
      .trimEnd()
      .split(/[\r\n]/)
      .at(-1)!
      .slice(-NOTE_CHARS)
    const note = `${PREFIX} still running after ${seconds} s${line && `, at "${line}"`}; output so far: recall ${this.spool.id}\n`
    this.notes += note
    void this.say(2, note)
  }

  /** Prints text of Winnow's own, from the start of a line. */
  private say(stream: Stream, text: string): Promise<void> {
    return this.print([{ stream, bytes: Buffer.from(this.midLine ? `\n${text}` : text), printed: false }])
  }

  /** Prints those that have not been printed, each to its own stream and in order. Never rejects. */
  private print(chunks: Chunk[]): Promise<void> {
    for (const chunk of chunks.filter(({ printed }) => !printed)) {
      chunk.printed = true
      this.midLine = chunk.bytes.at(-1) !== 10
      this.writing = this.writing.then(() => this.write(chunk))
    }
    return this.writing
  }

  private async write({ stream, bytes }: Chunk): Promise<void> {
    if (this.broken.has(stream)) return
    await writeAll(stream, bytes).catch((error: NodeJS.ErrnoException) => {
      this.broken.add(stream)
      if (error.code === 'EPIPE' || error.code === 'ECONNRESET') return
      this.fault ??= new Error(`cannot write the output: ${error.message}`)
    })
  }
}
