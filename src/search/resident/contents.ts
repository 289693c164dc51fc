import { closeSync, fstatSync, readSync } from 'node:fs'
import { openFile } from '../local/disk.js'
import { type Read, Scanner } from '../scan/scanner.js'
import type { BytePath } from '../select/byte-path.js'
import { ContentCache } from './content-cache.js'
import { GramIndex } from './grams.js'
import { type FileNode, NONE } from './nodes.js'
import type { Tree } from './tree.js'

/** Indexing a file holds up queries, by about 3 ms a megabyte. Larger ones are read by every search. */
const MAX_FILE_BYTES = 32 << 20
const MAX_CACHED_FILE_BYTES = 8 << 20
/** Enough for 2 to 4 GB of text. What is left over is read by every search. */
const MAX_INDEX_BYTES = 256 << 20

/** What is known of the files' text: the index and the cache. It is only ever a shortcut, so any of it may be missing. */
export class Contents {
  readonly grams = new GramIndex()
  readonly cache: ContentCache
  /** In the order of their blocks. */
  readonly files = new Set<FileNode>()
  textBytes = 0
  private maxCachedBytes = 0
  private filesToCome = 0
  private readonly scanner = new Scanner()

  /** `onRenumber` is called when the blocks have been given new numbers. */
  constructor(
    private readonly root: BytePath,
    cacheBytes: number,
    private readonly onRenumber: () => void,
    private readonly noSearchRuns: () => boolean,
  ) {
    this.cache = new ContentCache(cacheBytes)
  }

  /** Whether `learn` is worth a try. */
  wants(file: FileNode): boolean {
    const fits = file.size !== NONE && file.size <= MAX_FILE_BYTES && this.grams.bytes < MAX_INDEX_BYTES
    return fits && file.firstBlock === NONE && !file.removed
  }

  /** Prepares for `files`, sorted with the largest first, to be learned in that order. */
  makeRoom(files: FileNode[]): void {
    if (this.grams.isWasteful) {
      this.grams.compact(this.files)
      this.onRenumber()
    }
    if (this.cache.isWasteful && this.noSearchRuns()) this.cache.compact(this.files)
    this.grams.expect(
      files.reduce((sum, file) => sum + file.size, 0),
      MAX_INDEX_BYTES,
    )
    this.filesToCome = files.length
    // Opening a file costs the same whatever its size, so small ones make the best use of the cache.
    let bytes = 0
    const firstLeftOut = files.findLast((file) => {
      bytes += file.size
      return !this.cache.hasRoomFor(bytes)
    })
    this.maxCachedBytes = Math.min(firstLeftOut?.size ?? Infinity, MAX_CACHED_FILE_BYTES)
  }

  learn(file: FileNode, tree: Tree): void {
    this.filesToCome = Math.max(0, this.filesToCome - 1)
    let fd: number | undefined
    try {
      fd = openFile(this.root + file.path)
      const now = Date.now()
      const stats = fstatSync(fd)
      tree.record(file, stats, now)
      if (stats.isFile() && this.wants(file))
        this.read(file, (into, at, length) => readSync(fd!, into, at, length, null))
    } catch {
      this.forget(file) // Each search then reads it, and reports what is wrong.
    } finally {
      if (fd !== undefined) closeSync(fd)
    }
  }

  forget(file: FileNode): void {
    if (!this.files.delete(file)) return
    this.grams.release(file)
    this.cache.release(file)
    this.textBytes -= file.textLength
    file.firstBlock = file.cachedAt = NONE
  }

  private read(file: FileNode, read: Read): void {
    const { grams, cache, scanner } = this
    this.files.add(file)
    file.firstBlock = grams.blocks
    file.blockCount = file.textLength = 0
    file.cachedAt = file.size <= this.maxCachedBytes && cache.hasRoomFor(file.size) ? cache.used : NONE
    let line = 1
    const { offset, transcoded } = scanner.readText(read, { size: file.size }, (text, start, end) => {
      if (file.textLength > 2 * MAX_FILE_BYTES) throw new Error('The file keeps growing.')
      const block = text.subarray(start, end)
      grams.add(block, scanner.gramsOf(start, end), file.textLength, line, this.filesToCome)
      if (!cache.hasRoomFor(end - start)) {
        cache.release(file)
        file.cachedAt = NONE
      }
      if (file.cachedAt !== NONE) cache.append(block)
      line += scanner.countLines(start, end)
      file.blockCount++
      file.textLength += end - start
      this.textBytes += end - start
    })
    file.textOffset = transcoded ? NONE : offset
  }
}
