import { setTimeout as sleep } from 'node:timers/promises'
import type { Contents } from './contents.js'
import type { FileNode } from './nodes.js'
import type { Tree } from './tree.js'

/** Indexing gives way to queries this often. */
const SLICE_MS = 2
/** While a query runs, indexing rests this long after each slice, which leaves it a tenth of a core. */
const REST_MS = 18
/** A file that was just edited will be edited again, and searching a few unindexed files costs next to nothing. */
const DELAY_MS = 250

/** Indexes files in the background, between queries. */
export class Indexer {
  private readonly queued = new Set<FileNode>()
  private timer: NodeJS.Timeout | undefined
  private running: Promise<void> = Promise.resolve()

  constructor(
    private readonly contents: Contents,
    private readonly tree: Tree,
    private readonly onProgress: () => void,
    private readonly queryRuns: () => boolean,
  ) {}

  /** Takes note of those of `files` that can be indexed and are not. */
  queue(files: FileNode[]): void {
    for (const file of files) if (this.contents.wants(file)) this.queued.add(file)
    if (this.queued.size > 0) this.timer ??= setTimeout(() => void this.flush(), DELAY_MS).unref()
  }

  /** Resolves when everything that was queued has been dealt with. */
  flush(): Promise<void> {
    clearTimeout(this.timer)
    this.timer = undefined
    const files = [...this.queued]
    this.queued.clear()
    this.running = this.running.then(() => this.index(files))
    return this.running
  }

  private async index(queued: FileNode[]): Promise<void> {
    const { contents } = this
    const files = queued.filter((file) => contents.wants(file)).sort((a, b) => b.size - a.size)
    contents.makeRoom(files)
    let deadline = performance.now() + SLICE_MS
    for (const file of files) {
      if (contents.wants(file)) contents.learn(file, this.tree)
      if (performance.now() < deadline) continue
      this.onProgress()
      await (this.queryRuns() ? sleep(REST_MS) : new Promise(setImmediate))
      deadline = performance.now() + SLICE_MS
    }
    this.onProgress()
  }
}
