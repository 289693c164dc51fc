import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { systemPath } from '../local/disk.js'
import type { Grep, Job, Place, Task } from '../local/job.js'
import type { Lifetime } from '../local/lifetime.js'
import { isLocalDisk } from '../local/mounts.js'
import { realRoot, resolveTarget } from '../local/target.js'
import type { Batch } from '../results/batch.js'
import { type PathTable, pageOfTable } from '../results/paths.js'
import type { BytePath } from '../select/byte-path.js'
import { foldersDownTo, REPOSITORY_NAMES } from '../select/rule-files.js'
import type { Pool } from '../threads/pool.js'
import { Thread } from '../threads/thread.js'
import type { Boundary } from '../tree/place.js'
import type { TreeEntry } from '../tree/tree.js'
import type { LocalOptions, WorkspaceStatus } from '../types.js'
import {
  type GrepStart,
  type KeeperOptions,
  type Listing,
  type PathsRequest,
  Report,
  type Request,
  State,
} from './protocol.js'
import type { Sweep } from './sweep.js'

const DEFAULT_CACHE_BYTES = 64 << 20
const MAX_CACHE_BYTES = 1 << 30
/** At about 250 bytes each. */
const DEFAULT_MAX_ENTRIES = 500_000
const MAX_RESTARTS = 3

interface Running {
  root: BytePath
  thread: Thread<Request>
  report: Float64Array
  tables: Partial<Record<PathsRequest['kind'], PathTable>>
}

function isHomeOrAbove(root: BytePath): boolean {
  try {
    return root.indexOf('/') === root.length - 1 || realRoot(homedir()).startsWith(root)
  } catch {
    return false // There is no home folder.
  }
}

function whyNotIndex(root: BytePath): string | undefined {
  // Bun delivers watch events from a thread of its own, so a query cannot wait for those of earlier writes.
  if (process.versions.bun) return 'Bun runs this process, and its file watcher reports changes late'
  if (isHomeOrAbove(root)) return 'a home folder, or one above it, is never indexed'
  return isLocalDisk(root) ? undefined : 'the folder is not on a local disk'
}

/** The main thread's side of a root's index. Whenever it has no answer, for any reason, the query scans. */
export class Resident {
  private running: Running | undefined
  private offBecause: string | undefined
  private restarts = 0
  private readonly watch: boolean

  constructor(
    private readonly boundary: Boundary,
    root: BytePath,
    private readonly options: LocalOptions,
    private readonly pool: Pool<Task>,
  ) {
    this.watch = process.platform === 'linux' && options.freshness !== 'strict'
    this.offBecause = options.index === false ? 'the index is switched off' : whyNotIndex(root)
  }

  /** Starts to index in the background, unless that has begun or is not to be. */
  start(): void {
    if (this.keeper() || this.offBecause) return
    let place: Place
    try {
      place = resolveTarget(this.boundary, undefined).place
    } catch {
      return // The root is gone. A query says so, and the first one after its return comes here again.
    }
    this.offBecause = whyNotIndex(place.root)
    if (this.offBecause) return
    const { maxWatches, maxEntries = DEFAULT_MAX_ENTRIES } = this.options
    const cacheBytes = Math.min(this.options.cacheBytes ?? DEFAULT_CACHE_BYTES, MAX_CACHE_BYTES)
    const report = new Float64Array(new SharedArrayBuffer(Report.length * Float64Array.BYTES_PER_ELEMENT))
    const options: KeeperOptions = {
      place,
      deny: this.boundary.deny,
      watch: this.watch,
      maxWatches,
      maxEntries,
      cacheBytes,
      report,
    }
    const thread = new Thread<Request>('keeper', options)
    this.running = { root: place.root, thread, report, tables: {} }
    thread.callInBackground({ kind: 'build' }).catch(() => thread.close())
  }

  /** The same, but only in a repository. Any other folder may be anything, and waits for its first search. */
  startIfRepository(root: BytePath): void {
    const holdsOne = ({ path }: { path: BytePath }) =>
      REPOSITORY_NAMES.some((name) => existsSync(systemPath(path + name)))
    if (!this.offBecause && foldersDownTo(root).some(holdsOne)) this.start()
  }

  /** Has indexing leave the cores to a query, until that is over. */
  giveWayTo(lifetime: Lifetime): void {
    const report = this.running?.report
    if (!report || lifetime.ended) return
    report[Report.queries]!++
    lifetime.onEnd(() => report[Report.queries]!--)
  }

  /** Resolves when the index has caught up with the tree, or cannot be had. */
  async ready(): Promise<void> {
    this.start()
    await this.keeper()
      ?.thread.call({ kind: 'build' })
      .catch(() => {}) // Queries scan instead.
  }

  async grep(job: Job, keep: number): Promise<GrepStart | undefined> {
    const { multiline, text } = (job.action as Grep).program
    // The index holds neither ignored files nor binary text, and a match of several lines may span its blocks.
    return job.selection.noIgnore || text || multiline ? undefined : this.ask({ kind: 'grep', job, keep }, job)
  }

  ls(job: Omit<Job, 'action'>): Promise<TreeEntry[] | undefined> {
    return this.ask({ kind: 'ls', job }, job)
  }

  /** For a glob or a find. */
  async list(request: PathsRequest): Promise<{ batch: Batch; paths: string[] } | undefined> {
    const { running } = this
    const kept = running?.tables[request.kind]
    const listing = await this.ask<Listing>({ ...request, tableId: kept?.id }, request.job)
    if (!listing) return undefined
    if (Array.isArray(listing.page)) return { batch: listing.batch, paths: listing.page }
    const table = listing.page.table ?? kept!
    running!.tables[request.kind] = table
    return { batch: listing.batch, paths: pageOfTable(table, listing.page.rows, request.page) }
  }

  status(): WorkspaceStatus {
    const report = this.keeper()?.report ?? new Float64Array(Report.length)
    const ranOut = report[Report.ranOutOfWatches] === 1
    const reason = this.offBecause ?? (ranOut ? 'there are more folders than watches' : undefined)
    const progress = report[Report.state] === State.ready ? 'ready' : 'building'
    return {
      engine: 'local',
      index: this.offBecause ? 'off' : this.running ? progress : 'idle',
      freshness: this.offBecause ? 'scan' : this.watch && !ranOut ? 'watch' : 'sweep',
      ...(reason && { reason }),
      files: report[Report.files]!,
      textBytes: report[Report.textBytes]!,
      indexBytes: report[Report.indexBytes]!,
      cacheBytes: report[Report.cacheBytes]!,
    }
  }

  close(): Promise<void> {
    this.offBecause = 'the workspace is closed'
    return this.stop()
  }

  private async ask<Answer>(request: Request, { place, selection }: Omit<Job, 'action'>): Promise<Answer | undefined> {
    const { root, base, start } = place
    if (this.running && this.running.root !== root) void this.stop()
    const keeper = this.keeper()
    // Through `..` or a symlink, globs see other paths than the tree has.
    const inTree = base.endsWith('/') && base === root + start.real && start.spelled === start.real && !selection.follow
    if (keeper?.report[Report.state] !== State.ready || !inTree) return undefined
    return keeper.thread.call<Answer, Sweep>(request, (sweep) => this.help(sweep)).catch(() => undefined)
  }

  private help(sweep: Sweep): void {
    this.pool.grow()
    for (let helpers = 1; helpers < this.pool.size; helpers++)
      this.pool.lend((thread) => thread.call({ kind: 'sweep', sweep })).catch(() => {}) // The keeper does without.
  }

  /** The keeper, if there is one and it is of use. */
  private keeper(): Running | undefined {
    const { running } = this
    if (running?.report[Report.state] === State.unfit) {
      this.offBecause = 'the folder holds too many files, or a mount that is not local'
      void this.stop()
    } else if (running?.thread.lost) {
      if (++this.restarts > MAX_RESTARTS) this.offBecause = running.thread.lost.message
      void this.stop()
    }
    return this.running
  }

  private async stop(): Promise<void> {
    const { running } = this
    this.running = undefined
    await running?.thread.close()
  }
}
