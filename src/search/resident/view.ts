// The resident file list. Walking the tree's objects costs a cache miss an entry, which would be most of a warm query,
// so what a walk found is kept in flat columns until a folder or an ignore file changes. It knows nothing of patterns.
import { type PathTable, tableOf } from '../results/paths.js'
import type { BytePath } from '../select/byte-path.js'
import { inPathOrder } from '../select/order.js'
import { grown } from './grams.js'
import { type FileNode, NONE } from './nodes.js'
import type { Selected } from './selector.js'

/** What keeps a file's columns from being used. */
const DOUBTFUL = 1
const UNINDEXED = 2

/** Tests the path that is `text[start, end)`. */
export type PathTest = (text: BytePath, start: number, end: number) => boolean

/** A file's rank is its place in path order. */
export class View {
  readonly files: FileNode[]
  /** Counts the files that have stopped being current. */
  changes = 0
  private readonly times: Float64Array
  private pickedTimes: Float64Array | undefined
  private readonly flaws: Uint8Array
  /** For each block, 1 more than the rank of its file, or 0 if that is not in this view. */
  private owners: Int32Array = new Int32Array()
  /** Holds the latest list of ranks. */
  private readonly ranks: Uint32Array
  private spelled: PathTable | undefined

  /** `skip` is the length of the target's path. */
  constructor(
    readonly selected: Selected,
    private readonly skip: number,
  ) {
    const { length } = selected.files
    this.files = selected.files
    this.times = new Float64Array(length)
    this.ranks = new Uint32Array(length)
    this.flaws = new Uint8Array(length)
    for (let rank = 0; rank < length; rank++) this.update(rank)
  }

  /** Copies what the file's node says now. */
  update(rank: number): void {
    const file = this.files[rank]!
    this.flaws[rank] =
      (file.vouchedBy === file.folder.watchId ? 0 : DOUBTFUL) | (file.firstBlock === NONE ? UNINDEXED : 0)
    this.times[rank] = file.size === NONE ? Number.NaN : file.mtimeMs
    if (file.firstBlock === NONE) return
    const end = file.firstBlock + file.blockCount
    this.owners = grown(this.owners, end)
    for (let block = file.firstBlock; block < end; block++) this.owners[block] = rank + 1
  }

  /** To be called when a file changes, whether or not it is in this view. */
  doubt(file: FileNode): void {
    const { files } = this
    const { path } = file
    let low = 0
    for (let high = files.length; low < high; ) {
      const middle = (low + high) >>> 1
      if (inPathOrder(files[middle]!.path, path) < 0) low = middle + 1
      else high = middle
    }
    if (files[low] !== file) return
    if ((this.flaws[low]! & DOUBTFUL) === 0) this.changes++
    this.flaws[low] = DOUBTFUL | UNINDEXED
  }

  /** The ranks of the files that pass `test`. They are valid until the next call. */
  passing(test: PathTest | undefined, limit = this.files.length): Uint32Array {
    const { ranks } = this
    let count = 0
    for (let rank = 0; rank < ranks.length && count < limit; rank++) if (this.passes(rank, test)) ranks[count++] = rank
    return ranks.subarray(0, count)
  }

  /** The same, less those that are current and have no block flagged in `mayMatch`. */
  candidates(test: PathTest | undefined, mayMatch: Uint8Array): Uint32Array {
    const { owners, ranks } = this
    const wanted = this.flaws.slice()
    for (let block = 0; block < mayMatch.length && block < owners.length; block++)
      if (mayMatch[block] === 1 && owners[block] !== 0) wanted[owners[block]! - 1] = 1
    let count = 0
    for (let rank = 0; rank < wanted.length; rank++)
      if (wanted[rank] !== 0 && this.passes(rank, test)) ranks[count++] = rank
    return ranks.subarray(0, count)
  }

  /** Those of `ranks` whose columns cannot be used as they are. */
  flawed(ranks: Uint32Array, needsIndex: boolean): number[] {
    const mask = needsIndex ? DOUBTFUL | UNINDEXED : DOUBTFUL
    const flawed: number[] = []
    for (let i = 0; i < ranks.length; i++) if ((this.flaws[ranks[i]!]! & mask) !== 0) flawed.push(ranks[i]!)
    return flawed
  }

  /** NaN for a file that `stat` failed on. They are valid until the next call. */
  timesOf(ranks: Uint32Array): Float64Array {
    this.pickedTimes ??= new Float64Array(this.files.length)
    for (let i = 0; i < ranks.length; i++) this.pickedTimes[i] = this.times[ranks[i]!]!
    return this.pickedTimes.subarray(0, ranks.length)
  }

  /** The paths from the target, a row for each rank. */
  get table(): PathTable {
    this.spelled ??= tableOf(this.files.map(({ folder, name }) => folder.path.slice(this.skip) + name))
    return this.spelled
  }

  private passes(rank: number, test: PathTest | undefined): boolean {
    if (!test) return true
    const { text, starts } = this.table
    return test(text, starts[rank]!, starts[rank + 1]! - 1)
  }
}
