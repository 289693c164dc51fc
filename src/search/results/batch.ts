// Results cross threads as a few long strings and lists of numbers, because cloning an object a line would cost more
// than finding it.
import { isAscii } from 'node:buffer'
import type { BytePath } from '../select/byte-path.js'
import type { Example } from '../select/passed-over.js'
import type { Skipped } from '../types.js'

/** A run of consecutive results. Paths start from the folder where the walk began. */
export interface Batch {
  /** The files that matched or were listed, each ended by a NUL. */
  paths: BytePath
  /** From a grep: each file's matching lines, then how many of `lines` are its. From a listing: its mtime, if asked. */
  numbers: number[]
  /** The lines, each ended by a line feed, and their numbers, which are negative for context. */
  text: string
  lines: number[]
  /** Lines that `text` holds undecoded, and their indexes. Decoding all of it for their sake would be much slower. */
  decoded: string[]
  decodedAt: number[]
  /** The indexes of the lines that had no line feed in their file. */
  openAt: number[]
  /** The last file goes on in the next batch, which has its count. */
  unfinished: boolean
  /** The matching lines or listed paths that this batch accounts for. */
  total: number
  searchedAny: boolean
  skipped: Skipped[]
  passedOver: Example[]
  binaryAt?: number
}

export function emptyBatch(): Batch {
  return {
    paths: '',
    numbers: [],
    text: '',
    lines: [],
    decoded: [],
    decodedAt: [],
    openAt: [],
    unfinished: false,
    total: 0,
    searchedAny: false,
    skipped: [],
    passedOver: [],
  }
}

const INITIAL_BYTES = 1 << 18
const MAX_IDLE_BYTES = 4 << 20
/** Below this a loop beats a call into the runtime. */
const SHORT_LINE_BYTES = 96

export class BatchWriter {
  batch = emptyBatch()
  /** The size of the lines so far. */
  bytes = 0
  /** See `GrepQuery.rawLines`. */
  rawLines = false
  private text = Buffer.allocUnsafeSlow(INITIAL_BYTES)
  private fileBytes = 0
  private fileLines = 0

  /** A `LineSink`. The lines belong to the file that `endFile` names next. */
  line(text: Buffer, start: number, lineEnd: number, lineNumber: number, isMatch: boolean, isOpen: boolean): void {
    const end = this.rawLines && text[lineEnd] === 0x0d ? lineEnd + 1 : lineEnd
    const length = end - start
    if (this.bytes + length >= this.text.length) this.grow(this.bytes + length + 1)
    const out = this.text
    if (length > SHORT_LINE_BYTES) out.set(new Uint8Array(text.buffer, text.byteOffset + start, length), this.bytes)
    else for (let from = start, to = this.bytes; from < end; ) out[to++] = text[from++]!
    this.bytes += length
    out[this.bytes++] = 0x0a
    if (isOpen) this.batch.openAt.push(this.batch.lines.length)
    this.batch.lines.push(isMatch ? lineNumber : -lineNumber)
  }

  endFile(path: BytePath, count: number): void {
    const { batch } = this
    batch.paths += `${path}\0`
    batch.numbers.push(count, batch.lines.length - this.fileLines)
    batch.total += count
    this.fileBytes = this.bytes
    this.fileLines = batch.lines.length
  }

  /** Forgets the lines written since the last `endFile`. */
  dropFile(): void {
    this.bytes = this.fileBytes
    this.batch.lines.length = this.fileLines
    if (this.batch.openAt.at(-1)! >= this.fileLines) this.batch.openAt.pop()
  }

  /** Adds a path to a listing. */
  list(path: BytePath, mtimeMs?: number): void {
    this.batch.paths += `${path}\0`
    if (mtimeMs !== undefined) this.batch.numbers.push(mtimeMs)
    this.batch.total++
  }

  /** Hands over what has been written, and starts afresh. */
  take(): Batch {
    const { batch } = this
    batch.text = this.text.toString('latin1', 0, this.bytes)
    if (!this.rawLines && !isAscii(this.text.subarray(0, this.bytes))) this.decodeLines(batch)
    this.batch = emptyBatch()
    this.bytes = this.fileBytes = this.fileLines = 0
    if (this.text.length > MAX_IDLE_BYTES) this.text = Buffer.allocUnsafeSlow(INITIAL_BYTES)
    return batch
  }

  private decodeLines({ text, decoded, decodedAt }: Batch): void {
    const nonAscii = /[\x80-\xff]/g
    for (let index = 0, start = 0; nonAscii.test(text); index++) {
      let end = text.indexOf('\n', start)
      for (; end < nonAscii.lastIndex; end = text.indexOf('\n', start)) {
        start = end + 1
        index++
      }
      decoded.push(this.text.toString('utf8', start, end))
      decodedAt.push(index)
      start = nonAscii.lastIndex = end + 1
    }
  }

  private grow(needed: number): void {
    const larger = Buffer.allocUnsafeSlow(Math.max(needed, this.text.length * 2))
    this.text.copy(larger, 0, 0, this.bytes)
    this.text = larger
  }
}
