import { Executor } from '../local/executor.js'
import { Control, type Grep, type Job } from '../local/job.js'
import { type Batch, emptyBatch } from '../results/batch.js'
import { cutPage, type Page } from '../results/paths.js'
import { Contents } from './contents.js'
import { type FileNode, FolderNode, NONE } from './nodes.js'
import { Planner } from './planner.js'
import { type GrepStart, type KeeperOptions, type Listing, Report, State } from './protocol.js'
import { type Selected, Selector } from './selector.js'
import { type Sweep, Sweeper } from './sweep.js'
import { Tree, Unfit } from './tree.js'
import { type OpenWatch, Watcher } from './watcher.js'

/** A search that costs less is done here, which is quicker than waking other threads. */
const MAX_COST_HERE = 3_000_000
/** Indexing gives way to queries this often. */
const INDEX_SLICE_MS = 2
/** A file that was just edited will be edited again, and searching a few unindexed files costs next to nothing. */
const INDEX_DELAY_MS = 250

type AskForHelp = (sweep: Sweep) => void

/** Holds the tree, the index and the cache of one root, on a thread of its own, and starts each query on them. */
export class Keeper {
  private readonly watcher: Watcher | undefined
  private readonly tree: Tree
  private readonly selector: Selector
  private readonly sweeper: Sweeper
  private readonly contents: Contents
  private readonly executor = new Executor()
  private readonly queued = new Set<FileNode>()
  private timer: NodeJS.Timeout | undefined
  private indexing: Promise<void> = Promise.resolve()
  /** Set once the ignored folders have proved too large to remember. */
  private scanIgnored = false

  constructor(
    private readonly options: KeeperOptions,
    openWatch?: OpenWatch,
  ) {
    const { root } = options.place
    this.watcher = options.watch ? new Watcher(options.maxWatches, openWatch) : undefined
    this.contents = new Contents(root, options.cacheBytes)
    const forget = (file: FileNode) => this.contents.forget(file)
    this.tree = new Tree({ root, watcher: this.watcher, maxEntries: options.maxEntries, forget })
    this.selector = new Selector(this.tree)
    this.sweeper = new Sweeper(root, this.tree)
  }

  /** Indexes whatever a plain search of the root selects and is not indexed yet. */
  async build(): Promise<void> {
    const { place, deny, report } = this.options
    const selection = { globs: [], types: [], hidden: false, noIgnore: false, deny }
    await this.tree.settle()
    const selected = this.select({ control: new Int32Array(Control.length), place, selection })
    if (selected) {
      this.sweeper.check(selected.doubtful)
      for (const file of selected.files) if (this.contents.wants(file)) this.queued.add(file)
      await this.indexQueued()
    }
    report[Report.state] = selected ? State.ready : State.unfit
  }

  async grep(job: Job, keep: number, askForHelp?: AskForHelp): Promise<GrepStart | undefined> {
    await this.tree.settle()
    const selected = this.select(job)
    if (!selected) return undefined
    this.sweeper.check(selected.doubtful, askForHelp)
    const planner = new Planner(this.contents, job.action as Grep)
    const { plan, works, cost, unindexed } = planner.plan(selected.files, job.place.start.real.length)
    this.indexLater(unindexed)
    if (works.length !== 1 || cost > MAX_COST_HERE)
      return { batch: withNotes(emptyBatch(), selected), rest: works, plan }
    this.executor.begin({ ...job, plan })
    const { batch, rest } = this.executor.run(works[0]!, keep, () => {})
    return { batch: withNotes(batch, selected), rest, plan: rest.length > 0 ? plan : undefined }
  }

  async list(job: Job, page: Page, askForHelp?: AskForHelp): Promise<Listing | undefined> {
    await this.tree.settle()
    const selected = this.select(job)
    if (!selected) return undefined
    const { files, doubtful } = selected
    const times = new Float64Array(page.sort === 'modified' ? files.length : 0)
    if (page.sort === 'modified') this.sweeper.check(doubtful, askForHelp)
    for (let i = 0; i < times.length; i++) {
      if (files[i]!.size === NONE) return undefined // The scan reports why it has no time.
      times[i] = files[i]!.mtimeMs
    }
    const skip = job.place.start.real.length
    const pathAt = (index: number) => (skip > 0 ? files[index]!.path.slice(skip) : files[index]!.path)
    const batch = withNotes({ ...emptyBatch(), total: files.length }, selected)
    return { batch, page: cutPage(files.length, pathAt, times, page) }
  }

  private select(job: Omit<Job, 'action'>): Selected | undefined {
    if (job.selection.noIgnore && this.scanIgnored) return undefined
    try {
      return this.selector.select(job)
    } catch (error) {
      if (!(error instanceof Unfit)) throw error
      if (error.why === 'too large') this.shrink(job.selection.noIgnore)
      return undefined
    } finally {
      this.publish()
    }
  }

  private shrink(wasNoIgnore: boolean): void {
    if (this.scanIgnored && !wasNoIgnore) this.options.report[Report.state] = State.unfit
    this.scanIgnored = true
    this.tree.top.forEach((node) => {
      if (node instanceof FolderNode && (node.verdict === 'plain' || node.name.startsWith('.'))) this.tree.clear(node)
    })
  }

  private indexLater(files: FileNode[]): void {
    for (const file of files) if (this.contents.wants(file)) this.queued.add(file)
    if (this.queued.size > 0) this.timer ??= setTimeout(() => void this.indexQueued(), INDEX_DELAY_MS).unref()
  }

  private indexQueued(): Promise<void> {
    clearTimeout(this.timer)
    this.timer = undefined
    // The smallest first: opening a file costs the same whatever its size, so they make the best use of the cache.
    const files = [...this.queued].sort((a, b) => a.size - b.size)
    this.queued.clear()
    this.indexing = this.indexing.then(() => this.index(files))
    return this.indexing
  }

  private async index(files: FileNode[]): Promise<void> {
    this.contents.makeRoom(files.filter((file) => this.contents.wants(file)))
    let deadline = performance.now() + INDEX_SLICE_MS
    for (const file of files) {
      if (this.contents.wants(file)) this.contents.learn(file, this.tree)
      if (performance.now() < deadline) continue
      this.publish()
      await new Promise(setImmediate)
      deadline = performance.now() + INDEX_SLICE_MS
    }
    this.publish()
  }

  private publish(): void {
    const { report } = this.options
    report[Report.ranOutOfWatches] = this.watcher?.ranOut ? 1 : 0
    report[Report.files] = this.contents.files.size
    report[Report.textBytes] = this.contents.textBytes
    report[Report.indexBytes] = this.contents.grams.bytes
    report[Report.cacheBytes] = this.contents.cache.used
  }
}

function withNotes(batch: Batch, { files, skipped, passedOver }: Selected): Batch {
  batch.searchedAny = files.length > 0
  batch.skipped.push(...skipped)
  batch.passedOver = passedOver.examples()
  return batch
}
