import { open, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { ignoreMissing } from '../recall.js'
import { isLedgerFile, type LedgerRecord, ledgerFolder, parseRecord, type TokenRecord } from './record.js'

/** Parsed in about 2 ms, so a host's event loop keeps turning. A line longer than this is damage. */
const CHUNK_BYTES = 512 * 1024
const NEWLINE = 10

/** The usual lines, exactly as the writer spells them. Matching these is three times faster than `JSON.parse`. */
const STAMP = String.raw`\{"v":1,"at":(\d{13}),"host":"(\w*)","kind":`
const TOKEN_LINE = new RegExp(
  String.raw`${STAMP}"(call|overhead|prefix|recall)","conversation":"(\w*)","feature":"(\w*)",` +
    String.raw`"program":"([\w.+-]*)","original":"(\w*)","before":(\d{1,15}),"after":(\d{1,15})\}(?![^\n])`,
  'y',
)
const REQUEST_LINE = new RegExp(
  String.raw`${STAMP}"request","conversation":"(\w*)",` +
    String.raw`"uncached":(\d{1,15}),"cached":(\d{1,15}),"output":(\d{1,15})\}(?![^\n])`,
  'y',
)

function usualRecord(text: string, start: number): LedgerRecord | undefined {
  TOKEN_LINE.lastIndex = start
  let m = TOKEN_LINE.exec(text)
  if (m) {
    const kind = m[3] as TokenRecord['kind']
    const [before, after] = [+m[8]!, +m[9]!]
    return {
      at: +m[1]!,
      host: m[2]!,
      kind,
      conversation: m[4]!,
      feature: m[5]!,
      program: m[6]!,
      original: m[7]!,
      before,
      after,
    }
  }
  REQUEST_LINE.lastIndex = start
  m = REQUEST_LINE.exec(text)
  if (!m) return undefined
  return {
    at: +m[1]!,
    host: m[2]!,
    kind: 'request',
    conversation: m[3]!,
    uncached: +m[4]!,
    cached: +m[5]!,
    output: +m[6]!,
  }
}

/** Hands each record to `visit` once, however often `read` is called, so following a live ledger is cheap. */
export class LedgerReader {
  private readonly offsets = new Map<string, number>()
  private readonly unfinished = new Set<string>()
  private damaged = 0

  constructor(
    private readonly home: string,
    private readonly visit: (record: LedgerRecord) => void,
    /** A conversation's key. Only its records are visited. */
    private readonly only?: string,
  ) {}

  /** Lines that are torn, damaged or of a later format. */
  get skippedLines(): number {
    return this.damaged + this.unfinished.size
  }

  /** Reads what is new. Resolves with `false` if what was read before has been purged. */
  async read(): Promise<boolean> {
    const folder = ledgerFolder(this.home)
    const entries = (await readdir(folder, { withFileTypes: true }).catch(ignoreMissing)) ?? []
    const names = entries
      .flatMap((entry) => (isLedgerFile(entry.name) && !entry.isDirectory() ? [entry.name] : []))
      .sort()
    const known = [...this.offsets.keys()]
    if (known.some((name) => !names.includes(name))) return false
    // Only the last two days can still grow.
    const closed = new Set(known.sort().slice(0, -2))
    for (const name of names) {
      if (!closed.has(name) && !(await this.readFile(folder, name))) return false
    }
    return true
  }

  private async readFile(folder: string, name: string): Promise<boolean> {
    const file = await open(join(folder, name)).catch(ignoreMissing)
    if (!file) return !this.offsets.has(name)
    try {
      const { size } = await file.stat()
      let offset = this.offsets.get(name) ?? 0
      if (size < offset) return false
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - offset))
      this.unfinished.delete(name)
      for (let last = offset === size; !last; ) {
        const { bytesRead } = await file.read(buffer, 0, buffer.length, offset)
        last = offset + bytesRead >= size || bytesRead === 0
        const bytes = buffer.subarray(0, bytesRead)
        const lastLine = bytes.lastIndexOf(NEWLINE)
        // The file's last line has no terminator. If it is not a whole record, its writer may not have finished.
        const tail = last ? bytes.toString('utf8', lastLine + 1).trim() : ''
        const waiting = tail !== '' && !parseRecord(tail)
        if (waiting) this.unfinished.add(name)
        const end = waiting ? Math.max(0, lastLine) : last || lastLine <= 0 ? bytesRead : lastLine
        this.readLines(bytes.subarray(0, end))
        offset += end
      }
      this.offsets.set(name, offset)
      return true
    } finally {
      await file.close()
    }
  }

  private readLines(bytes: Buffer): void {
    const { only } = this
    if (only && !bytes.includes(only)) return
    const text = bytes.toString('latin1')
    for (let start = 0, end = 0; start < text.length; start = end + 1) {
      end = text.indexOf('\n', start)
      if (end < 0) end = text.length
      let record = usualRecord(text, start)
      if (!record) {
        const line = bytes.toString('utf8', start, end).trim()
        record = line ? parseRecord(line) : undefined
        if (line && !record) this.damaged++
      }
      if (record && (!only || record.conversation === only)) this.visit(record)
    }
  }
}
