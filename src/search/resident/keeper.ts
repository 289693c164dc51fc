import type { CheckedFind } from '../listing/find-query.js'
import { Executor } from '../local/executor.js'
import { Control, type Grep, type Job } from '../local/job.js'
import { type Batch, emptyBatch } from '../results/batch.js'
import { type Page, type PathTable, pageIndexes, pageOfTable } from '../results/paths.js'
import type { TreeEntry } from '../tree/tree.js'
import { Contents } from './contents.js'
import { Entries } from './entries.js'
import { Indexer } from './indexer.js'
import { type FileNode, FolderNode } from './nodes.js'
import { PlanMemory } from './plan-memory.js'
import { Planner } from './planner.js'
import { type GrepStart, type KeeperOptions, type Listing, Report, State } from './protocol.js'
import { Selector, type Walked } from './selector.js'
import { type Sweep, Sweeper } from './sweep.js'
import { Tree, Unfit } from './tree.js'
import type { View } from './view.js'
import { type Choice, type Query, Views } from './views.js'
import { type OpenWatch, Watcher } from './watcher.js'

/** A search that costs less is done here, which is quicker than waking other threads. */
const MAX_COST_HERE = 6_000_000
/** The cost says nothing of the pattern, and a slow one must not hold up the queries behind it. */
const MAX_MS_HERE = 10

/** Fewer paths are quicker to send than the table that they come from, which changes with every new file. */
const MIN_TABLE_ROWS = 500

type AskForHelp = (sweep: Sweep) => void

/** Holds the tree, the index and the cache of one root, on a thread of its own, and starts each query on them. */
export class Keeper {
  private readonly watcher: Watcher | undefined
  private readonly tree: Tree
  private readonly views: Views
  private readonly entries: Entries
  private readonly sweeper: Sweeper
  private readonly contents: Contents
  private readonly indexer: Indexer
  private readonly planMemory = new PlanMemory()
  private readonly executor = new Executor()
  /** Set once the ignored folders have proved too large to remember. */
  private scanIgnored = false

  constructor(
    private readonly options: KeeperOptions,
    openWatch?: OpenWatch,
  ) {
    const { root } = options.place
    this.watcher = options.watch ? new Watcher(options.maxWatches, openWatch) : undefined
    this.contents = new Contents(
      root,
      options.cacheBytes,
      () => this.views.clear(),
      () => this.planMemory.isIdle,
    )
    const forget = (file: FileNode) => {
      this.contents.forget(file)
      this.views.doubt(file)
    }
    this.tree = new Tree({ root, watcher: this.watcher, maxEntries: options.maxEntries, forget })
    const selector = new Selector(this.tree)
    this.views = new Views(this.tree, selector)
    this.entries = new Entries(this.tree, selector)
    this.sweeper = new Sweeper(root, this.tree)
    this.indexer = new Indexer(
      this.contents,
      this.tree,
      () => this.publish(),
      () => options.report[Report.queries]! > 0,
    )
  }

  /** Indexes whatever a plain search of the root selects and is not indexed yet. */
  async build(): Promise<void> {
    const { place, deny, report } = this.options
    const selection = { globs: [], types: [], hidden: false, noIgnore: false, deny }
    await this.tree.settle()
    const view = this.choose({ control: new Int32Array(Control.length), place, selection })?.view
    if (view) {
      this.check(view, () => view.passing(undefined), true)
      this.indexer.queue(view.files)
      await this.indexer.flush()
      for (let rank = 0; rank < view.files.length; rank++) view.update(rank)
    }
    report[Report.state] = view ? State.ready : State.unfit
  }

  async grep(job: Job, keep: number, askForHelp?: AskForHelp): Promise<GrepStart | undefined> {
    await this.tree.settle()
    if (!this.watcher && askForHelp) this.sweeper.headStart(askForHelp)
    try {
      const choice = this.choose(job)
      return choice && this.startGrep(job, keep, choice, askForHelp)
    } finally {
      this.sweeper.callOff()
    }
  }

  private startGrep(job: Job, keep: number, choice: Choice, askForHelp?: AskForHelp): GrepStart {
    const { view, test } = choice
    const grep = job.action as Grep
    const mayMatch = this.contents.grams.mayMatch(grep.program.required)
    const ranks = this.check(view, () => view.candidates(test, mayMatch), true, askForHelp)
    const numbers = this.planMemory.numbers(job.control, Planner.maxNumbers(ranks.length, mayMatch.length))
    const { plan, works, cost, unindexed } = new Planner(this.contents, grep, mayMatch, numbers).plan(
      view.files,
      ranks,
      job.place.start.real.length,
    )
    this.indexer.queue(unindexed)
    const noted = (batch: Batch): Batch =>
      withNotes({ ...batch, searchedAny: view.passing(test, 1).length > 0 }, view.selected)
    if (works.length !== 1 || cost > MAX_COST_HERE)
      return { batch: noted(emptyBatch()), rest: this.planMemory.share(job.control, works), plan }
    this.executor.begin({ ...job, plan })
    const { batch, rest } = this.executor.run(works[0]!, keep, () => {}, MAX_MS_HERE)
    return { batch: noted(batch), rest, plan: rest.length > 0 ? plan : undefined }
  }

  async list(
    job: Job,
    wanted: Page,
    tableId: number | undefined,
    askForHelp?: AskForHelp,
  ): Promise<Listing | undefined> {
    await this.tree.settle()
    const choice = this.choose(job)
    if (!choice) return undefined
    const { view, test } = choice
    const byTime = wanted.sort === 'modified'
    const ranks = byTime ? this.check(view, () => view.passing(test), false, askForHelp) : view.passing(test)
    const times = byTime ? view.timesOf(ranks) : new Float64Array()
    if (times.includes(Number.NaN)) return undefined // The scan reports why a file has no time.
    const page = pageOf(view.table, ranks, times, wanted, tableId)
    return { page, batch: withNotes({ ...emptyBatch(), total: ranks.length }, view.selected) }
  }

  async find(
    query: Query,
    { pattern, type }: Pick<CheckedFind, 'pattern' | 'type'>,
    wanted: Page,
    tableId: number | undefined,
  ): Promise<Listing | undefined> {
    await this.tree.settle()
    const list = this.ifFit(query, () => this.entries.below(query))
    if (!list) return undefined
    const rows = list.matching(pattern, type)
    const page = pageOf(list.table, rows, [], wanted, tableId)
    return { page, batch: withNotes({ ...emptyBatch(), total: rows.length }, list.walked) }
  }

  async ls(query: Query): Promise<TreeEntry[] | undefined> {
    await this.tree.settle()
    return this.ifFit(query, () => this.entries.inside(query))
  }

  /** Returns the ranks that `find` gives, with their files brought up to date. */
  private check(view: View, find: () => Uint32Array, needsIndex: boolean, askForHelp?: AskForHelp): Uint32Array {
    const { changes } = view
    const ranks = find()
    const flawed = view.flawed(ranks, needsIndex)
    const doubtful = flawed.map((rank) => view.files[rank]!).filter((file) => file.vouchedBy !== file.folder.watchId)
    this.sweeper.check(doubtful, askForHelp)
    for (const rank of flawed) view.update(rank)
    // One of them was a new hard link to a file that had seemed current.
    return view.changes === changes ? ranks : this.check(view, find, needsIndex, askForHelp)
  }

  private choose(query: Query): Choice | undefined {
    return this.ifFit(query, () => this.views.choose(query))
  }

  /** Undefined if the tree cannot hold what `walk` reaches. */
  private ifFit<Found>(query: Query, walk: () => Found): Found | undefined {
    if (query.selection.noIgnore && this.scanIgnored) return undefined
    try {
      return walk()
    } catch (error) {
      if (!(error instanceof Unfit)) throw error
      if (error.why === 'too large') this.shrink(query.selection.noIgnore)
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

  private publish(): void {
    const { report } = this.options
    report[Report.ranOutOfWatches] = this.watcher?.ranOut ? 1 : 0
    report[Report.files] = this.contents.files.size
    report[Report.textBytes] = this.contents.textBytes
    report[Report.indexBytes] = this.contents.grams.bytes
    report[Report.cacheBytes] = this.contents.cache.used
  }
}

function withNotes(batch: Batch, { skipped, passedOver }: Walked): Batch {
  return { ...batch, skipped: batch.skipped.concat(skipped), passedOver: batch.total > 0 ? [] : passedOver.examples() }
}

/** The wanted part of `rows`. `tableId` names the table that the main thread has. */
function pageOf(
  table: PathTable,
  rows: Uint32Array,
  times: ArrayLike<number>,
  page: Page,
  tableId: number | undefined,
): Listing['page'] {
  const picked = pageIndexes(rows.length, times, page)
  for (let i = 0; i < picked.length; i++) picked[i] = rows[picked[i]!]!
  if (picked.length < MIN_TABLE_ROWS) return pageOfTable(table, picked, page)
  return { rows: picked, table: table.id === tableId ? undefined : table }
}
