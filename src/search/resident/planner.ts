import { PIECE_ENTRIES } from '../local/backlog.js'
import type { Grep, Work } from '../local/job.js'
import { type Plan, Shortcut } from '../local/plan.js'
import type { Contents } from './contents.js'
import { Block } from './grams.js'
import { type FileNode, NONE } from './nodes.js'

/** Costs are in bytes searched. Opening a file takes as long as searching this many, and starting on a cached one. */
const OPEN_COST = 24_000
const CACHED_COST = 2000
/** Neighbouring blocks are read as one range up to this size, which still fits the processor's cache. */
const MAX_RANGE_BYTES = 1 << 17

export interface Planned {
  plan: Plan
  works: Work[]
  cost: number
  /** The files that had to be taken unseen. */
  unindexed: FileNode[]
}

/** Works out which parts of which files a grep has to search. */
export class Planner {
  private used = 0

  /** The most that a plan for this many files can take, when the index has this many blocks. */
  static maxNumbers(files: number, blocks: number): number {
    return files * Shortcut.ranges + (files + blocks) * Shortcut.rangeLength
  }

  constructor(
    private readonly contents: Contents,
    private readonly grep: Grep,
    /** What `mayMatch` said of each block. */
    private readonly flags: Uint8Array,
    private readonly numbers: Float64Array,
  ) {}

  /** Takes the files at `ranks`. `skip` is the length of the target's path, which the work's paths leave out. */
  plan(files: FileNode[], ranks: Uint32Array, skip: number): Planned {
    const works: Work[] = []
    const unindexed: FileNode[] = []
    let paths: string[] = []
    let shortcuts: number[] = []
    let cost = 0
    const endWork = () => {
      if (paths.length > 0) works.push({ entries: paths.join('\0'), shortcuts })
      paths = []
      shortcuts = []
    }
    for (let i = 0; i < ranks.length; i++) {
      const file = files[ranks[i]!]!
      if (file.firstBlock === NONE) unindexed.push(file)
      else if (!this.isCandidate(file)) continue
      shortcuts.push(this.used)
      cost += this.addShortcut(file)
      if (paths.push(skip > 0 ? file.path.slice(skip) : file.path) === PIECE_ENTRIES) endWork()
    }
    endWork()
    return {
      plan: { numbers: this.numbers, cache: this.contents.cache.memory },
      works,
      cost,
      unindexed,
    }
  }

  private isCandidate({ firstBlock, blockCount }: FileNode): boolean {
    for (let block = firstBlock; block < firstBlock + blockCount; block++) if (this.flags[block] === 1) return true
    return false
  }

  /** Returns its cost. */
  private addShortcut(file: FileNode): number {
    const { numbers } = this
    const cached = file.cachedAt !== NONE
    const at = this.used
    numbers[at + Shortcut.cachedAt] = file.cachedAt
    numbers[at + Shortcut.size] = file.size
    numbers[at + Shortcut.ctimeMs] = file.ctimeMs
    this.used += Shortcut.ranges
    // Context may lie in a block that the index rules out.
    const inBlocks = file.firstBlock !== NONE && file.blockCount > 1 && !this.grep.context
    let bytes = file.size
    if (inBlocks && (cached || file.textOffset !== NONE)) bytes = this.addRanges(file, cached ? 0 : file.textOffset)
    else if (cached) this.addRange(0, file.textLength, 1)
    numbers[at + Shortcut.rangeCount] = (this.used - at - Shortcut.ranges) / Shortcut.rangeLength
    return bytes + (cached ? CACHED_COST : OPEN_COST)
  }

  private addRange(start: number, length: number, firstLine: number): void {
    this.numbers[this.used++] = start
    this.numbers[this.used++] = length
    this.numbers[this.used++] = firstLine
  }

  private addRanges({ firstBlock, blockCount, textLength }: FileNode, offset: number): number {
    const { table } = this.contents.grams
    const end = firstBlock + blockCount
    const startOf = (block: number) => (block < end ? table[block * Block.columns + Block.start]! : textLength)
    let bytes = 0
    for (let block = firstBlock; block < end; block++) {
      if (this.flags[block] === 0) continue
      const start = startOf(block)
      const firstLine = table[block * Block.columns + Block.firstLine]!
      while (block + 1 < end && this.flags[block + 1] === 1 && startOf(block + 2) - start <= MAX_RANGE_BYTES) block++
      this.addRange(offset + start, startOf(block + 1) - start, firstLine)
      bytes += startOf(block + 1) - start
    }
    return bytes
  }
}
