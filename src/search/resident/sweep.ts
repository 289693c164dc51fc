// Calls `stat` on many files at once. The thread that wants the answers works through the chunks itself, and any scan
// thread that is free joins in, so nothing depends on help arriving.
import { lstatSync, type Stats } from 'node:fs'
import { MAYBE_MISSING, systemPath } from '../local/disk.js'
import { type BytePath, isAscii } from '../select/byte-path.js'
import type { FileNode } from './nodes.js'
import type { Tree } from './tree.js'

export interface Sweep {
  /** Each holds `CHUNK_FILES` absolute paths, with a NUL between them. The last may hold fewer. */
  chunks: BytePath[]
  /** The first unclaimed chunk, then a flag for each chunk that is done. */
  progress: Int32Array
  /** `FIELDS` numbers for each file. */
  stamps: Float64Array
}

interface Started {
  sweep: Sweep
  /** A time before any of its `stat` calls. */
  now: number
}

const CHUNK_FILES = 128
const MIN_FILES_TO_SHARE = 512
const FIELDS = 5
const FAILED = -1
/** A helper that takes longer over one chunk may have died. */
const HELPER_PATIENCE_MS = 200

function tryStat(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, MAYBE_MISSING)
  } catch {
    return undefined // The file then counts as changed, and reading it reports the error.
  }
}

/** Does the first chunk that nobody has claimed. False if there is none. */
function sweepChunk({ chunks, progress, stamps }: Sweep): boolean {
  const chunk = Atomics.add(progress, 0, 1)
  if (chunk >= chunks.length) return false
  let at = chunk * CHUNK_FILES * FIELDS
  const paths = chunks[chunk]!.split('\0')
  for (const path of isAscii(chunks[chunk]!) ? paths : paths.map(systemPath)) {
    const stats = tryStat(path)
    if (stats) {
      stamps[at] = stats.size
      stamps[at + 1] = stats.mtimeMs
      stamps[at + 2] = stats.ctimeMs
      stamps[at + 3] = stats.ino
      stamps[at + 4] = stats.nlink
    } else stamps[at] = FAILED
    at += FIELDS
  }
  Atomics.store(progress, chunk + 1, 1)
  Atomics.notify(progress, chunk + 1)
  return true
}

export function helpSweep(sweep: Sweep): void {
  while (sweepChunk(sweep));
}

export class Sweeper {
  /** Reused, because shared memory is freed only once every thread that saw it has collected its garbage. */
  private stamps: Float64Array | undefined
  /** Without a watcher, one query after another sweeps the same files. */
  private last: { files: FileNode[]; chunks: BytePath[] } = { files: [], chunks: [] }
  private early: Started | undefined

  constructor(
    private readonly root: BytePath,
    private readonly tree: Tree,
  ) {}

  /** Lets helpers begin on the files of the last sweep, while the folders are checked. Follow it with `callOff`. */
  headStart(askForHelp: (sweep: Sweep) => void): void {
    if (this.last.files.length > 0) this.early = this.start(askForHelp)
  }

  /** Stops a head start that was of no use, and waits for the chunks that helpers are in the middle of. */
  callOff(): void {
    if (!this.early) return
    const { progress, chunks } = this.early.sweep
    const claimed = Math.min(Atomics.exchange(progress, 0, chunks.length), chunks.length)
    for (let chunk = 0; chunk < claimed; chunk++) this.waitFor(progress, chunk)
    this.early = undefined
  }

  /** Records a fresh stamp for each file. */
  check(files: FileNode[], askForHelp?: (sweep: Sweep) => void): void {
    if (askForHelp && files.length >= MIN_FILES_TO_SHARE) this.checkShared(files, askForHelp)
    else this.checkAlone(files)
    this.checkAlone(this.tree.takeNewlyLinked())
  }

  private checkAlone(files: FileNode[]): void {
    const now = Date.now()
    for (const file of files) this.tree.record(file, tryStat(systemPath(this.root + file.path)), now)
  }

  private checkShared(files: FileNode[], askForHelp: (sweep: Sweep) => void): void {
    const { last } = this
    if (last.files.length !== files.length || files.some((file, i) => file !== last.files[i])) {
      this.callOff()
      this.last = { files, chunks: this.chunksOf(files) }
    }
    const { sweep, now } = this.early ?? this.start(askForHelp)
    this.early = undefined
    const { progress, stamps } = sweep
    const stamp = { size: 0, mtimeMs: 0, ctimeMs: 0, ino: 0, nlink: 0 }
    for (let first = 0; first < files.length; first += CHUNK_FILES) {
      const end = Math.min(first + CHUNK_FILES, files.length)
      const chunk = first / CHUNK_FILES
      // Answers are recorded as they come, so that the helpers work meanwhile.
      while (Atomics.load(progress, chunk + 1) === 0 && sweepChunk(sweep));
      if (!this.waitFor(progress, chunk)) {
        this.checkAlone(files.slice(first, end))
        continue
      }
      for (let i = first, at = first * FIELDS; i < end; i++, at += FIELDS) {
        stamp.size = stamps[at]!
        stamp.mtimeMs = stamps[at + 1]!
        stamp.ctimeMs = stamps[at + 2]!
        stamp.ino = stamps[at + 3]!
        stamp.nlink = stamps[at + 4]!
        this.tree.record(files[i]!, stamp.size === FAILED ? undefined : stamp, now)
      }
    }
  }

  private chunksOf(files: FileNode[]): BytePath[] {
    return Array.from({ length: Math.ceil(files.length / CHUNK_FILES) }, (_, chunk) => {
      const paths = files.slice(chunk * CHUNK_FILES, (chunk + 1) * CHUNK_FILES).map((file) => file.path)
      return this.root + paths.join(`\0${this.root}`)
    })
  }

  /** False if the helper that has the chunk does not answer. */
  private waitFor(progress: Int32Array, chunk: number): boolean {
    if (Atomics.wait(progress, chunk + 1, 0, HELPER_PATIENCE_MS) !== 'timed-out') return true
    this.stamps = undefined // It may yet write to them.
    return false
  }

  private start(askForHelp: (sweep: Sweep) => void): Started {
    const now = Date.now()
    const { files, chunks } = this.last
    if (!this.stamps || this.stamps.length < files.length * FIELDS)
      this.stamps = new Float64Array(new SharedArrayBuffer(2 * files.length * FIELDS * Float64Array.BYTES_PER_ELEMENT))
    const progress = new Int32Array(new SharedArrayBuffer((chunks.length + 1) * Int32Array.BYTES_PER_ELEMENT))
    const sweep = { chunks, progress, stamps: this.stamps }
    askForHelp(sweep)
    return { sweep, now }
  }
}
