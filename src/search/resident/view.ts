// The resident file list. Walking the tree's objects costs a cache miss an entry, which would be most of a warm query,
// so what a walk found is kept in flat columns until a folder or an ignore file changes. It knows nothing of patterns.
import type { BytePath } from '../select/byte-path.js'
import { inPathOrder } from '../select/order.js'
import { type FileNode, NONE } from './nodes.js'
import type { Selected } from './selector.js'

/** What keeps a file's columns from being used. */
const DOUBTFUL = 1
const UNINDEXED = 2

/** Tests the path that is `text[start, end)`, whose name begins at `nameStart`. */
export type PathTest = (text: BytePath, start: number, nameStart: number, end: number) => boolean

interface Paths {
  /** Each path from the target, ended by a NUL. */
  text: BytePath
  starts: Int32Array
  nameStarts: Int32Array
}

/** A file's rank is its place in path order. */
export class View {
  readonly files: FileNode[]
  readonly times: Float64Array
  /** Counts the files that have stopped being current. */
  changes = 0
  private readonly flaws: Uint8Array
  private readonly firstBlocks: Int32Array
  private readonly endBlocks: Int32Array
  private paths: Paths | undefined

  /** `skip` is the length of the target's path. */
  constructor(
    readonly selected: Selected,
    private readonly skip: number,
  ) {
    const { length } = selected.files
    this.files = selected.files
    this.times = new Float64Array(length)
    this.flaws = new Uint8Array(length)
    this.firstBlocks = new Int32Array(length)
    this.endBlocks = new Int32Array(length)
    for (let rank = 0; rank < length; rank++) this.update(rank)
  }

  /** Copies what the file's node says now. */
  update(rank: number): void {
    const file = this.files[rank]!
    this.flaws[rank] =
      (file.vouchedBy === file.folder.watchId ? 0 : DOUBTFUL) | (file.firstBlock === NONE ? UNINDEXED : 0)
    this.times[rank] = file.size === NONE ? Number.NaN : file.mtimeMs
    this.firstBlocks[rank] = file.firstBlock
    this.endBlocks[rank] = file.firstBlock + file.blockCount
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

  /** The ranks of the files that pass `test`. */
  passing(test: PathTest | undefined, limit = Infinity): number[] {
    const ranks: number[] = []
    for (let rank = 0; rank < this.files.length && ranks.length < limit; rank++)
      if (this.passes(rank, test)) ranks.push(rank)
    return ranks
  }

  /** The same, less those that are current and have no block flagged in `mayMatch`. */
  candidates(test: PathTest | undefined, mayMatch: Uint8Array): number[] {
    const { flaws, firstBlocks, endBlocks } = this
    const ranks: number[] = []
    for (let rank = 0; rank < flaws.length; rank++) {
      let hit = flaws[rank]!
      for (let block = firstBlocks[rank]!; hit === 0 && block < endBlocks[rank]!; block++) hit = mayMatch[block]!
      if (hit !== 0 && this.passes(rank, test)) ranks.push(rank)
    }
    return ranks
  }

  /** Those of `ranks` whose columns cannot be used as they are. */
  flawed(ranks: number[], needsIndex: boolean): number[] {
    const mask = needsIndex ? DOUBTFUL | UNINDEXED : DOUBTFUL
    return ranks.filter((rank) => (this.flaws[rank]! & mask) !== 0)
  }

  /** From the target. */
  path(rank: number): BytePath {
    const { text, starts } = this.paths ?? this.spellPaths()
    return text.slice(starts[rank]!, starts[rank + 1]! - 1)
  }

  private passes(rank: number, test: PathTest | undefined): boolean {
    if (!test) return true
    const { text, starts, nameStarts } = this.paths ?? this.spellPaths()
    return test(text, starts[rank]!, nameStarts[rank]!, starts[rank + 1]! - 1)
  }

  private spellPaths(): Paths {
    const starts = new Int32Array(this.files.length + 1)
    const nameStarts = new Int32Array(this.files.length)
    const paths = this.files.map(({ folder, name }, rank) => {
      nameStarts[rank] = starts[rank]! + folder.path.length - this.skip
      starts[rank + 1] = nameStarts[rank] + name.length + 1
      return folder.path.slice(this.skip) + name
    })
    this.paths = { text: paths.join('\0'), starts, nameStarts }
    return this.paths
  }
}
