import { resolve } from 'node:path'
import { SearchError } from '../errors.js'
import { checkFind } from '../listing/find-query.js'
import { checkLs } from '../listing/ls-query.js'
import { checkGlob, checkGrep } from '../query.js'
import { Resident } from '../resident/resident.js'
import { ThreadLost } from '../threads/thread.js'
import { diskTree } from '../tree/disk.js'
import { TreeListing } from '../tree/listing.js'
import type { Boundary } from '../tree/place.js'
import type {
  FindQuery,
  GlobQuery,
  GrepQuery,
  GrepResult,
  LocalOptions,
  LsQuery,
  LsResult,
  PathsResult,
  Workspace,
  WorkspaceStatus,
} from '../types.js'
import { Engine } from './engine.js'
import { Lifetime } from './lifetime.js'
import { joinScanPool, type ScanPool } from './scan-pool.js'
import { realRoot } from './target.js'

/** A query that comes sooner than this after opening has the cores to itself, and the index waits until it is over. */
const WARM_UP_AFTER_MS = 200

/** A folder on this machine, searched by worker threads. */
export class LocalWorkspace implements Workspace {
  readonly root: string
  private readonly boundary: Boundary
  private readonly listing: TreeListing
  private readonly scans: ScanPool
  private readonly resident: Resident
  private readonly engine: Engine
  private readonly running = new Set<Lifetime>()
  private readonly warmUp: NodeJS.Timeout
  private closing: Promise<unknown> | undefined

  constructor(options: LocalOptions) {
    const { deny = [], allowOutsideRoot = false } = options
    this.root = resolve(options.root)
    const real = realRoot(this.root)
    this.boundary = { root: this.root, deny, allowOutsideRoot }
    this.listing = new TreeListing(diskTree(this.boundary), this.boundary)
    this.scans = joinScanPool()
    this.resident = new Resident(this.boundary, real, options, this.scans.pool)
    this.engine = new Engine(this.boundary, this.scans.pool, this.resident)
    this.warmUp = setTimeout(() => this.resident.startIfRepository(real), WARM_UP_AFTER_MS).unref()
  }

  async grep(query: GrepQuery): Promise<GrepResult> {
    const checked = checkGrep(query, this.boundary)
    return this.answer(checked.signal, async (lifetime) => {
      for (const steps = this.engine.grep(checked, lifetime); ; ) {
        const step = await steps.next()
        if (step.done) return step.value.take(true)
      }
    })
  }

  async *grepStream(query: GrepQuery): AsyncGenerator<GrepResult> {
    const checked = checkGrep(query, this.boundary, Infinity)
    // Once a part has been given, another attempt would repeat it.
    for (let mayRetry = true; ; mayRetry = false) {
      const lifetime = this.begin(checked.signal)
      try {
        for (const steps = this.engine.grep(checked, lifetime); ; ) {
          const { value, done = false } = await steps.next()
          mayRetry = false
          yield value.take(done)
          if (done) return
        }
      } catch (error) {
        if (!(error instanceof ThreadLost && mayRetry)) throw error
      } finally {
        this.end(lifetime)
      }
    }
  }

  async glob(query: GlobQuery): Promise<PathsResult> {
    const checked = checkGlob(query, this.boundary)
    return this.answer(checked.signal, (lifetime) => this.engine.glob(checked, lifetime))
  }

  async find(query: FindQuery): Promise<PathsResult> {
    const checked = checkFind(query, this.boundary)
    const find = async (lifetime: Lifetime) => (await this.engine.find(checked, lifetime)) ?? this.listing.find(query)
    return this.answer(checked.signal, find)
  }

  async ls(query: LsQuery = {}): Promise<LsResult> {
    if (this.status().index !== 'ready') return this.listing.ls(query)
    const checked = checkLs(query, this.boundary)
    return this.listing.ls(query, await this.answer(checked.signal, (lifetime) => this.engine.ls(checked, lifetime)))
  }

  ready(): Promise<void> {
    return this.answer(undefined, async (lifetime) => {
      await lifetime.race(this.resident.ready())
      await this.engine.run({ kind: 'greet' }, lifetime)
    })
  }

  status(): WorkspaceStatus {
    return this.resident.status()
  }

  async close(): Promise<void> {
    clearTimeout(this.warmUp)
    for (const lifetime of this.running) lifetime.abort('The workspace was closed during the search.')
    this.closing ??= Promise.all([this.listing.close(), this.resident.close(), this.scans.leave()])
    await this.closing
  }

  private begin(signal: AbortSignal | undefined): Lifetime {
    if (this.closing) throw new SearchError('UNAVAILABLE', 'The workspace is closed. Open it again to search.')
    const lifetime = new Lifetime(signal)
    lifetime.throwIfAborted()
    clearTimeout(this.warmUp)
    this.running.add(lifetime)
    return lifetime
  }

  /** Unless it has begun, indexing starts after the first search, so as not to slow it down. */
  private end(lifetime: Lifetime): void {
    lifetime.end()
    this.running.delete(lifetime)
    this.resident.start()
  }

  /** A search has no side effects, so one that loses a thread simply runs once more. */
  private async answer<T>(signal: AbortSignal | undefined, run: (lifetime: Lifetime) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const lifetime = this.begin(signal)
      try {
        return await run(lifetime)
      } catch (error) {
        if (!(error instanceof ThreadLost) || attempt > 1) throw error
      } finally {
        this.end(lifetime)
      }
    }
  }
}
