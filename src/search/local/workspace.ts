import { resolve } from 'node:path'
import { SearchError } from '../errors.js'
import { compilePattern } from '../pattern/compile.js'
import type { Program } from '../pattern/program.js'
import { type CheckedGlob, type CheckedGrep, type CheckedQuery, checkGlob, checkGrep } from '../query.js'
import type { Batch } from '../results/batch.js'
import { MatchAssembler } from '../results/matches.js'
import { WalkNotes } from '../results/notes.js'
import { cutPageOfBatches, type Page, pathsOfPage } from '../results/paths.js'
import { ThreadLost } from '../threads/thread.js'
import type {
  GlobQuery,
  GrepQuery,
  GrepResult,
  LocalOptions,
  PathsResult,
  Workspace,
  WorkspaceStatus,
} from '../types.js'
import { Dispatch } from './dispatch.js'
import type { Job } from './job.js'
import { Lifetime } from './lifetime.js'
import { joinScanPool, type ScanPool } from './scan-pool.js'
import { type Boundary, realRoot, resolveTarget } from './target.js'

/** A longer listing is sorted in a worker, to keep the event loop free. */
const MAX_PATHS_SORTED_HERE = 5000
/** Patterns that compile in microseconds. Any other may load the parser, so it goes to a worker. */
const PLAIN_WORDS = /^[\w ,|-]{0,200}$/

/** A folder on this machine, searched by worker threads. */
export class LocalWorkspace implements Workspace {
  readonly root: string
  private readonly boundary: Boundary
  private readonly scans: ScanPool
  private readonly running = new Set<Lifetime>()
  private closing: Promise<void> | undefined

  constructor({ root, deny = [], allowOutsideRoot = false }: LocalOptions) {
    this.root = resolve(root)
    realRoot(this.root)
    this.boundary = { root: this.root, deny, allowOutsideRoot }
    this.scans = joinScanPool()
  }

  async grep(query: GrepQuery): Promise<GrepResult> {
    const checked = checkGrep(query, this.boundary.deny)
    return this.answer(checked, async (lifetime) => {
      const { assembler, batches } = await this.startGrep(checked, lifetime)
      for await (const batch of batches) assembler.add(batch)
      return assembler.take(true)
    })
  }

  async *grepStream(query: GrepQuery): AsyncGenerator<GrepResult> {
    const checked = checkGrep(query, this.boundary.deny, Infinity)
    const lifetime = this.begin(checked)
    try {
      const { assembler, batches } = await this.startGrep(checked, lifetime)
      for await (const batch of batches) {
        assembler.add(batch)
        if (batch.paths !== '') yield assembler.take(false)
      }
      yield assembler.take(true)
    } finally {
      lifetime.end()
    }
  }

  async glob(query: GlobQuery): Promise<PathsResult> {
    const checked = checkGlob(query, this.boundary.deny)
    return this.answer(checked, (lifetime) => this.list(checked, lifetime))
  }

  async ready(): Promise<void> {
    await this.answer({ signal: undefined }, (lifetime) =>
      lifetime.race(this.scans.pool.lend((thread) => thread.call({ kind: 'greet' }))),
    )
  }

  status(): WorkspaceStatus {
    return { engine: 'local', index: 'off', freshness: 'scan', files: 0, textBytes: 0, indexBytes: 0, cacheBytes: 0 }
  }

  close(): Promise<void> {
    for (const lifetime of this.running) lifetime.abort('The workspace was closed during the search.')
    this.closing ??= this.scans.leave()
    return this.closing
  }

  private begin({ signal }: Pick<CheckedQuery, 'signal'>): Lifetime {
    if (this.closing) throw new SearchError('UNAVAILABLE', 'The workspace is closed. Open it again to search.')
    const lifetime = new Lifetime(signal)
    lifetime.throwIfAborted()
    this.running.add(lifetime)
    lifetime.onEnd(() => this.running.delete(lifetime))
    return lifetime
  }

  /** A search has no side effects, so one that loses a thread simply runs once more. */
  private async answer<T>(query: Pick<CheckedQuery, 'signal'>, run: (lifetime: Lifetime) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      const lifetime = this.begin(query)
      try {
        return await run(lifetime)
      } catch (error) {
        if (!(error instanceof ThreadLost) || attempt > 1) throw error
      } finally {
        lifetime.end()
      }
    }
  }

  private compile({ pattern }: CheckedGrep, lifetime: Lifetime): Program | Promise<Program> {
    if (PLAIN_WORDS.test(String(pattern.pattern))) return compilePattern(pattern)
    return lifetime.race(this.scans.pool.lend((thread) => thread.call<Program>({ kind: 'compile', pattern })))
  }

  private async startGrep(
    query: CheckedGrep,
    lifetime: Lifetime,
  ): Promise<{ assembler: MatchAssembler; batches: AsyncIterable<Batch> }> {
    const program = await this.compile(query, lifetime)
    const { place, label } = resolveTarget(this.boundary, query.path)
    const { selection, context, rawLines, offset, limit } = query
    const job: Job = {
      control: lifetime.control,
      place,
      selection,
      action: { kind: 'grep', program, context, rawLines },
    }
    const dispatch = new Dispatch(this.scans.pool, job, lifetime, limit > 0 ? offset + limit : 0)
    return { assembler: new MatchAssembler(query, label), batches: dispatch.run([{ entries: '' }]) }
  }

  private async list(query: CheckedGlob, lifetime: Lifetime): Promise<PathsResult> {
    const { selection, sort, offset, limit } = query
    const { place, label } = resolveTarget(this.boundary, query.path)
    const page: Page = { sort, offset, limit, label }
    const job: Job = {
      control: lifetime.control,
      place,
      selection,
      action: { kind: 'list', withTimes: sort === 'modified' },
    }
    const notes = new WalkNotes(label)
    const batches: Batch[] = []
    let total = 0
    for await (const batch of new Dispatch(this.scans.pool, job, lifetime, 0).run([{ entries: '' }])) {
      notes.add(batch)
      if (sort === 'modified' || total < offset + limit) batches.push(batch)
      total += batch.total
    }
    const text =
      sort === 'modified' && total > MAX_PATHS_SORTED_HERE
        ? await lifetime.race(this.scans.pool.lend((thread) => thread.call<string>({ kind: 'page', batches, page })))
        : cutPageOfBatches(batches, page)
    return { paths: pathsOfPage(text), total, ...notes.take(total === 0) }
  }
}
