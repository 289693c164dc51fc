import { availableParallelism } from 'node:os'
import { Thread, ThreadLost } from './thread.js'

/** Enough for a small tree, and cheap to start for a command that runs once. */
const INITIAL_THREADS = 2
/** Beyond this the filesystem and the main thread set the pace, while each thread still costs about 15 MB. */
const MAX_THREADS = 8
/** Tasks end within 20 ms, unless a slow pattern holds one in a file. After this long, a further thread starts. */
const STUCK_MS = 100
const MAX_RELIEF_THREADS = 4

interface Waiter<Request> {
  resolve(thread: Thread<Request>): void
  reject(error: unknown): void
}

/** Lends threads of one kind, first come first served, and replaces those that are lost. */
export class Pool<Request> {
  /** How many threads one query may use. It keeps that many, and `relief` more. */
  size = Math.min(INITIAL_THREADS, availableParallelism())
  private readonly threads = new Set<Thread<Request>>()
  private readonly idle: Thread<Request>[] = []
  private readonly waiting: Waiter<Request>[] = []
  private relief = 0
  private lent = 0
  private stuckTimer: NodeJS.Timeout | undefined
  private closed = false

  /** A new thread gets `greeting`, and no work until it has answered. */
  constructor(
    readonly name: string,
    private readonly greeting: Request,
  ) {
    this.fill()
  }

  /** Starts a thread for every core, once there is work enough. */
  grow(): void {
    this.size = Math.min(MAX_THREADS, availableParallelism())
    this.fill()
  }

  async lend<T>(use: (thread: Thread<Request>) => Promise<T>): Promise<T> {
    const thread = this.takeIdle() ?? (await this.wait())
    this.lent++
    try {
      return await use(thread)
    } finally {
      this.lent--
      this.giveBack(thread)
    }
  }

  async close(): Promise<void> {
    this.closed = true
    this.refuse(new ThreadLost('it was closed'))
    await Promise.all([...this.threads].map((thread) => thread.close()))
  }

  private takeIdle(): Thread<Request> | undefined {
    while (this.idle.at(-1)?.lost) this.threads.delete(this.idle.pop()!)
    this.fill()
    return this.idle.pop()
  }

  private wait(): Promise<Thread<Request>> {
    if (this.closed) return Promise.reject(new ThreadLost('it was closed'))
    this.stuckTimer ??= setTimeout(() => this.relieve(), STUCK_MS).unref()
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }))
  }

  /** Starts a further thread if a task waits while all the others are at work. */
  private relieve(): void {
    if (this.waiting.length === 0) {
      this.stuckTimer = undefined
      return
    }
    this.stuckTimer!.refresh()
    if (this.lent < this.threads.size) return
    this.relief = Math.min(this.relief + 1, MAX_RELIEF_THREADS)
    this.fill()
  }

  private giveBack(thread: Thread<Request>): void {
    this.stuckTimer?.refresh()
    if (thread.lost) {
      this.threads.delete(thread)
      this.fill()
    } else if (this.waiting.length > 0) this.waiting.shift()!.resolve(thread)
    else this.idle.push(thread)
  }

  private fill(): void {
    while (!this.closed && this.threads.size < this.size + this.relief) {
      const thread = new Thread<Request>(this.name)
      this.threads.add(thread)
      thread.call(this.greeting).then(
        () => this.giveBack(thread),
        (error) => {
          // Not replaced at once: whatever kept it from starting would do so again, without end.
          this.threads.delete(thread)
          void thread.close()
          if (this.threads.size === 0) this.refuse(error)
        },
      )
    }
  }

  private refuse(error: unknown): void {
    for (const waiter of this.waiting.splice(0)) waiter.reject(error)
  }
}
