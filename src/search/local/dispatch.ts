// Spreads one query over the pool and puts the results back in order.
//
// The query is a list of segments in path order. A thread works on one for a slice of time; whatever it gives away or
// leaves over becomes new segments right behind it. Earlier segments run first, and results leave from the front, so
// both the walk and the search are parallel while only a bounded amount ever waits.
import type { Batch } from '../results/batch.js'
import type { Pool } from '../threads/pool.js'
import { Thread } from '../threads/thread.js'
import { Control, type Job, type Task, type Work, type WorkDone, type WorkNote } from './job.js'
import type { Lifetime } from './lifetime.js'

/** With this much text waiting for its turn, only the first few segments may run. */
const MAX_WAITING_CHARS = 16 << 20
/** A query that takes longer than this is worth a thread on every core. */
const GROW_AFTER_MS = 30

interface Segment {
  /** Until a thread takes it. */
  work: Work | undefined
  done: boolean
  batches: Batch[]
  total: number
  next: Segment | undefined
}

const lastJobOf = new WeakMap<Thread<Task>, Job>()

export class Dispatch {
  private first: Segment | undefined
  private running = 0
  private waitingChars = 0
  private failure: { error: unknown } | undefined
  private wake: (() => void) | undefined
  private floodThread: Thread<Task> | undefined
  private readonly startedAt = performance.now()

  /** `needed` is how many matches, from the first on, are wanted as lines. The others are only counted. */
  constructor(
    private readonly pool: Pool<Task>,
    private readonly job: Job,
    private readonly lifetime: Lifetime,
    private needed: number,
  ) {}

  async *run(works: Work[]): AsyncGenerator<Batch> {
    this.first = chain(works, undefined)
    while (this.first) {
      this.lifetime.throwIfAborted()
      if (this.failure) throw this.failure.error
      const segment = this.first
      const batch = segment.batches.shift()
      if (batch) this.release(batch)
      else if (segment.done) {
        this.needed -= segment.total
        this.first = segment.next
        continue
      }
      this.startSegments()
      if (batch) yield batch
      else await this.lifetime.race(new Promise<void>((resolve) => (this.wake = resolve)))
    }
  }

  private release(batch: Batch): void {
    this.waitingChars -= batch.text.length
    if (!batch.unfinished) return
    Atomics.sub(this.job.control, Control.unreadParts, 1)
    Atomics.notify(this.job.control, Control.unreadParts)
  }

  private startSegments(): void {
    if (this.lifetime.ended || this.failure) return
    const { pool } = this
    let reach = this.waitingChars < MAX_WAITING_CHARS ? Infinity : 2 * pool.size
    let keep = this.needed
    for (let segment = this.first; segment && reach-- > 0 && this.running < pool.size; segment = segment.next) {
      const { work } = segment
      if (work && (!work.flood || segment === this.first)) void this.start(segment, work, Math.max(0, keep))
      keep -= segment.total
    }
    Atomics.store(this.job.control, Control.idleThreads, reach >= 0 ? pool.size - this.running : 0)
  }

  private async start(segment: Segment, work: Work, keep: number): Promise<void> {
    segment.work = undefined
    this.running++
    try {
      const use = (thread: Thread<Task>) => this.call(thread, segment, work, keep)
      const { batch, rest } = await (work.flood ? use(this.ownThread()) : this.pool.lend(use))
      segment.next = chain(rest, segment.next)
      segment.total = batch.total
      segment.done = true
      this.hold(segment, batch)
      if (rest.length > 0 && performance.now() - this.startedAt > GROW_AFTER_MS) this.pool.grow()
    } catch (error) {
      this.failure ??= { error }
    }
    this.running--
    this.startSegments()
    this.wake?.()
  }

  private call(thread: Thread<Task>, segment: Segment, work: Work, keep: number): Promise<WorkDone> {
    const job = lastJobOf.get(thread) === this.job ? undefined : this.job
    lastJobOf.set(thread, this.job)
    return thread.call({ kind: 'work', job, work, keep }, (note: WorkNote) => {
      if ('part' in note) {
        this.hold(segment, note.part)
        this.wake?.()
      } else {
        segment.next = chain([note.spare], segment.next)
        this.startSegments()
      }
    })
  }

  private hold(segment: Segment, batch: Batch): void {
    segment.batches.push(batch)
    this.waitingChars += batch.text.length
  }

  private ownThread(): Thread<Task> {
    if (!this.floodThread) {
      this.floodThread = new Thread<Task>(this.pool.name)
      this.lifetime.onEnd(() => void this.floodThread!.close())
    }
    return this.floodThread
  }
}

function chain(works: Work[], last: Segment | undefined): Segment | undefined {
  return works.reduceRight<Segment | undefined>(
    (next, work) => ({ work, done: false, batches: [], total: 0, next }),
    last,
  )
}
