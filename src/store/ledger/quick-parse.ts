// Reads the two usual kinds of line straight from bytes, if they are spelled exactly as the writer spells them. It
// makes no garbage but the record, which keeps a million records under a second. Any other line goes to `JSON.parse`.
import { FORMAT_VERSION, type LedgerRecord, TOKEN_KINDS, type TokenRecord } from './record.js'

const QUOTE = 34
const BACKSLASH = 92
const ZERO = 48
/** More digits than this may not be exact. */
const MAX_DIGITS = 15
const NAME_SLOTS = 1024

/** Fixed text of four bytes or more, as 32-bit words. The last word overlaps the one before it. */
class Literal {
  readonly words: Int32Array
  readonly length: number

  constructor(text: string) {
    const bytes = Buffer.from(text)
    this.length = bytes.length
    this.words = Int32Array.from({ length: Math.ceil(bytes.length / 4) }, (_, index) =>
      bytes.readInt32LE(Math.min(index * 4, bytes.length - 4)),
    )
  }
}

/** A string field, and where in the current bytes it last stood, key included. Most repeat from line to line. */
class Field {
  start = 0
  length = 0
  value = ''

  constructor(readonly key: Literal) {}
}

const START = new Literal(`{"v":${FORMAT_VERSION},"at":`)
const text = (key: string): Literal => new Literal(`,"${key}":"`)
const count = (key: string): Literal => new Literal(`,"${key}":`)
const ORIGINAL = text('original')
const [BEFORE, AFTER] = [count('before'), count('after')]
const [UNCACHED, CACHED, OUTPUT] = [count('uncached'), count('cached'), count('output')]

export class QuickParser {
  /** Where the line that was just read ends. */
  at = 0
  private ok = true
  private bytes: Buffer = Buffer.alloc(0)
  private view: DataView = new DataView(new ArrayBuffer(0))
  /** Strings that were made before, by hash. */
  private readonly names: string[] = new Array(NAME_SLOTS).fill('')
  private readonly fields = {
    host: new Field(text('host')),
    kind: new Field(text('kind')),
    conversation: new Field(text('conversation')),
    feature: new Field(text('feature')),
    program: new Field(text('program')),
  }

  load(bytes: Buffer): void {
    for (const field of Object.values(this.fields)) field.length = 0
    this.bytes = bytes
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  }

  /** The record that starts at `start`, with `original` left empty, or nothing if the line is of another form. */
  record(start: number): LedgerRecord | undefined {
    const { fields } = this
    this.at = start
    this.ok = true
    const at = this.number(START)
    const host = this.field(fields.host)
    const kind = this.field(fields.kind)
    const conversation = this.field(fields.conversation)
    if (!this.ok || at >= 1e13) return undefined
    if (kind === 'request') {
      const uncached = this.number(UNCACHED)
      const cached = this.number(CACHED)
      const output = this.number(OUTPUT)
      return this.closes() ? { kind, at, host, conversation, uncached, cached, output } : undefined
    }
    const feature = this.field(fields.feature)
    const program = this.field(fields.program)
    this.pass(ORIGINAL)
    this.hashString()
    const before = this.number(BEFORE)
    const after = this.number(AFTER)
    if (!this.closes() || !TOKEN_KINDS.has(kind)) return undefined
    return { kind: kind as TokenRecord['kind'], at, host, conversation, feature, program, original: '', before, after }
  }

  private closes(): boolean {
    return this.ok && this.bytes[this.at++] === 125 && (this.bytes[this.at] ?? 10) === 10
  }

  private pass({ words, length }: Literal): void {
    const { view, at } = this
    if (!this.ok || at + length > this.bytes.length) {
      this.ok = false
      return
    }
    const last = words.length - 1
    let difference = view.getInt32(at + length - 4, true) ^ words[last]!
    for (let index = 0; index < last; index++) difference |= view.getInt32(at + index * 4, true) ^ words[index]!
    this.ok = difference === 0
    this.at = at + length
  }

  private number(key: Literal): number {
    this.pass(key)
    const { bytes, at: start } = this
    let at = start
    let value = 0
    for (; at < bytes.length; at++) {
      const digit = bytes[at]! - ZERO
      if (digit < 0 || digit > 9) break
      value = value * 10 + digit
    }
    if (at === start || at - start > MAX_DIGITS || (bytes[start] === ZERO && at - start > 1)) this.ok = false
    this.at = at
    return value
  }

  /** Moves past the rest of a string of plain ASCII. */
  private hashString(): number {
    const { bytes } = this
    let { at } = this
    let hash = 0
    for (; at < bytes.length; at++) {
      const byte = bytes[at]!
      if (byte === QUOTE || byte === BACKSLASH || byte < 32 || byte > 126) break
      hash = (Math.imul(hash, 31) + byte) | 0
    }
    if (bytes[at] !== QUOTE) this.ok = false
    this.at = at + 1
    return hash
  }

  private field(field: Field): string {
    const { view, at } = this
    const { start, length } = field
    let same = length > 0 && at + length <= this.bytes.length
    same &&= view.getInt32(at + length - 4, true) === view.getInt32(start + length - 4, true)
    for (let index = 0; same && index < length - 4; index += 4) {
      same = view.getInt32(at + index, true) === view.getInt32(start + index, true)
    }
    if (same) this.at += length
    else {
      field.value = this.name(field.key)
      field.start = at
      field.length = this.ok ? this.at - at : 0
    }
    return field.value
  }

  private name(key: Literal): string {
    this.pass(key)
    const { bytes, at: start } = this
    const slot = this.hashString() & (NAME_SLOTS - 1)
    const length = this.at - 1 - start
    const known = this.names[slot]!
    let same = known.length === length
    for (let index = 0; same && index < length; index++) same = known.charCodeAt(index) === bytes[start + index]
    if (same || !this.ok) return known
    this.names[slot] = bytes.toString('latin1', start, start + length)
    return this.names[slot]
  }
}
