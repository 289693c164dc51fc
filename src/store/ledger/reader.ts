import { open, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { ignoreMissing } from '../recall.js'
import { QuickParser } from './quick-parse.js'
import { isLedgerFile, type LedgerRecord, ledgerFolder, parseRecord } from './record.js'

/** Parsed in about 3 ms, so a host's event loop keeps turning. A line longer than this is damage. */
const CHUNK_BYTES = 1 << 20
const NEWLINE = 10

/** Hands each record to `visit` once, however often `read` is called, so following a live ledger is cheap. */
export class LedgerReader {
  private readonly offsets = new Map<string, number>()
  private readonly unfinished = new Set<string>()
  private readonly parser = new QuickParser()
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
    const { only, parser } = this
    if (only && !bytes.includes(only)) return
    parser.load(bytes)
    for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
      let record = parser.record(start)
      end = record ? parser.at : bytes.indexOf(NEWLINE, start)
      if (end < 0) end = bytes.length
      record ??= this.parseSlowly(bytes.toString('utf8', start, end).trim())
      if (record && (!only || record.conversation === only)) this.visit(record)
    }
  }

  private parseSlowly(line: string): LedgerRecord | undefined {
    const record = line ? parseRecord(line) : undefined
    if (line && !record) this.damaged++
    return record
  }
}
