import { closeSync, openSync, readSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { ignoreMissing } from '../recall.js'
import { isLedgerFile, type LedgerRecord, ledgerFolder, parseRecord } from './record.js'

/** Parsed in about 1 ms, so a host's event loop keeps turning. A line longer than this is damage. */
const CHUNK_BYTES = 256 * 1024
const NEWLINE = 10

/** Where a full chunk's last whole line ends. A chunk without one is damage, and is passed over whole. */
function endOfLines(bytes: Buffer): number {
  const lastBreak = bytes.lastIndexOf(NEWLINE)
  return lastBreak > 0 ? lastBreak : bytes.length
}

/** Hands each record to `visit` once, however often `read` is called, so following a live ledger is cheap. */
export class LedgerReader {
  /** How far each file has been read, and which file had that name then. */
  private readonly places = new Map<string, { offset: number; identity: string }>()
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
    const names = entries.flatMap((entry) => (isLedgerFile(entry.name) && entry.isFile() ? [entry.name] : [])).sort()
    const known = [...this.places.keys()]
    if (known.some((name) => !names.includes(name))) return false
    // Only the last two days can still grow.
    const closed = new Set(known.sort().slice(0, -2))
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
    for (const name of names) {
      if (!closed.has(name) && !(await this.readFile(join(folder, name), name, buffer))) return false
    }
    return true
  }

  /** Reads are synchronous, with a pause after each chunk: a trip through the thread pool costs more than the read. */
  private async readFile(path: string, name: string, buffer: Buffer): Promise<boolean> {
    const { size = 0, ino, birthtimeMs } = statSync(path, { throwIfNoEntry: false }) ?? {}
    // A new file often gets the inode of the one that was purged.
    const identity = `${ino}:${birthtimeMs}`
    const place = this.places.get(name)
    if (place && place.identity !== identity) return false
    let offset = place?.offset ?? 0
    if (size <= offset) return size === offset
    const file = openSync(path, 'r')
    try {
      for (let last = false; !last; await setImmediate()) {
        const bytes = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, offset))
        last = bytes.length < buffer.length
        const end = last ? this.endOfRecords(bytes, name) : endOfLines(bytes)
        this.readLines(bytes.subarray(0, end))
        offset += end
      }
      this.places.set(name, { offset, identity })
      return true
    } finally {
      closeSync(file)
    }
  }

  /** A file's last line has no terminator. If it is not a whole record, its writer may not have finished. */
  private endOfRecords(bytes: Buffer, name: string): number {
    const lastBreak = bytes.lastIndexOf(NEWLINE)
    const tail = bytes.toString('utf8', lastBreak + 1).trim()
    this.unfinished.delete(name)
    if (tail === '' || parseRecord(tail)) return bytes.length
    this.unfinished.add(name)
    return Math.max(0, lastBreak)
  }

  private readLines(bytes: Buffer): void {
    const { only } = this
    if (only && !bytes.includes(only)) return
    for (const line of bytes.toString().split('\n')) {
      if (line.trim() === '') continue
      const record = parseRecord(line.trim())
      if (!record) this.damaged++
      else if (!only || record.conversation === only) this.visit(record)
    }
  }
}
