import type { CheckedFind } from '../listing/find-query.js'
import { compilePattern } from '../pattern/compile.js'
import type { Program } from '../pattern/program.js'
import type { CheckedGlob, CheckedGrep, CheckedQuery } from '../query.js'
import type { Resident } from '../resident/resident.js'
import type { Batch } from '../results/batch.js'
import { MatchAssembler } from '../results/matches.js'
import { WalkNotes } from '../results/notes.js'
import { type Page, pageOfBatches, pathsOfPage } from '../results/paths.js'
import type { Pool } from '../threads/pool.js'
import type { Boundary } from '../tree/place.js'
import type { TreeEntry } from '../tree/tree.js'
import type { PathsResult } from '../types.js'
import { Dispatch } from './dispatch.js'
import type { Job, Task, Work } from './job.js'
import type { Lifetime } from './lifetime.js'
import { resolveTarget } from './target.js'

/** A longer listing is sorted in a worker, to keep the event loop free. */
const MAX_PATHS_SORTED_HERE = 50_000
/** Patterns that compile in microseconds. Any other may load the parser, so it goes to a worker. */
const PLAIN_WORDS = /^[\w ,|-]{0,200}$/
const WHOLE_TARGET: Work[] = [{ entries: '' }]

/** Answers checked queries: from the resident index where it can, and by a scan where it cannot. */
export class Engine {
  constructor(
    private readonly boundary: Boundary,
    private readonly pool: Pool<Task>,
    private readonly resident: Resident,
  ) {}

  /** Yields the assembler each time that it has more results, and returns it when it has all. */
  async *grep(query: CheckedGrep, lifetime: Lifetime): AsyncGenerator<MatchAssembler, MatchAssembler> {
    const { pattern, selection, context, rawLines, offset, limit } = query
    const isPlain = !pattern.word && PLAIN_WORDS.test(String(pattern.pattern))
    const program = isPlain ? compilePattern(pattern) : await this.run<Program>({ kind: 'compile', pattern }, lifetime)
    const { place, label } = resolveTarget(this.boundary, query.path)
    const job: Job = {
      control: lifetime.control,
      place,
      selection,
      action: { kind: 'grep', program, context, rawLines },
    }
    const assembler = new MatchAssembler(query, label)
    const needed = limit > 0 ? offset + limit : 0

    this.resident.giveWayTo(lifetime)
    const start = await lifetime.race(this.resident.grep(job, needed))
    if (start) assembler.add(start.batch)
    const dispatch = new Dispatch(
      this.pool,
      { ...job, plan: start?.plan },
      lifetime,
      needed - (start?.batch.total ?? 0),
    )
    for await (const batch of dispatch.run(start?.rest ?? WHOLE_TARGET)) {
      assembler.add(batch)
      if (batch.paths !== '') yield assembler
    }
    return assembler
  }

  async glob(query: CheckedGlob, lifetime: Lifetime): Promise<PathsResult> {
    const { selection, sort, offset, limit } = query
    const { place, label } = resolveTarget(this.boundary, query.path)
    const job: Job = {
      control: lifetime.control,
      place,
      selection,
      action: { kind: 'list', withTimes: sort === 'modified' },
    }
    const page: Page = { sort, offset, limit, label }
    const notes = new WalkNotes(label)
    const listing = await lifetime.race(this.resident.list({ kind: 'list', job, page }))
    if (listing) notes.add(listing.batch)
    const { paths, total } = listing
      ? { paths: listing.paths, total: listing.batch.total }
      : await this.scanListing(job, page, notes, lifetime)
    return { paths, total, ...notes.take(total === 0) }
  }

  /** Undefined if the index has no answer. */
  async find(query: CheckedFind, lifetime: Lifetime): Promise<PathsResult | undefined> {
    const { selection, pattern, type, offset, limit } = query
    const { place, label } = resolveTarget(this.boundary, query.path)
    const job = { control: lifetime.control, place, selection }
    const page: Page = { sort: 'path', offset, limit, label }
    const listing = await lifetime.race(this.resident.list({ kind: 'find', job, page, wanted: { pattern, type } }))
    if (!listing) return undefined
    const { total } = listing.batch
    const notes = new WalkNotes(label)
    notes.add(listing.batch)
    return { paths: listing.paths, total, ...notes.take(total === 0) }
  }

  /** The entries of the folder that `query` names. Undefined if the index does not have them. */
  ls({ path, selection }: CheckedQuery, lifetime: Lifetime): Promise<TreeEntry[] | undefined> {
    const { place } = resolveTarget(this.boundary, path)
    return lifetime.race(this.resident.ls({ control: lifetime.control, place, selection }))
  }

  /** Runs one task on any scan thread. */
  run<Answer>(task: Task, lifetime: Lifetime): Promise<Answer> {
    return lifetime.race(this.pool.lend((thread) => thread.call<Answer>(task)))
  }

  private async scanListing(
    job: Job,
    page: Page,
    notes: WalkNotes,
    lifetime: Lifetime,
  ): Promise<{ paths: string[]; total: number }> {
    this.resident.giveWayTo(lifetime)
    const byTime = page.sort === 'modified'
    const batches: Batch[] = []
    let total = 0
    for await (const batch of new Dispatch(this.pool, job, lifetime, 0).run(WHOLE_TARGET)) {
      notes.add(batch)
      if (byTime || total < page.offset + page.limit) batches.push(batch)
      total += batch.total
    }
    if (!byTime || total <= MAX_PATHS_SORTED_HERE) return { paths: pageOfBatches(batches, page), total }
    const text = await this.run<string>({ kind: 'page', batches, page }, lifetime)
    return { paths: pathsOfPage(text), total }
  }
}
