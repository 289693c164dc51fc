import { availableParallelism } from 'node:os'
import { Thread, ThreadLost } from './thread.js'

/** Enough for a small tree, and cheap to start for a command that runs once. */
const INITIAL_THREADS = 2
/** Beyond this the filesystem and the main thread set the pace, while each thread still costs about 15 MB. */
const MAX_THREADS = 8

interface Waiter<Request> {
  resolve(thread: Thread<Request>): void
  reject(error: unknown): void
}

/** Lends threads of one kind, first come first served, and replaces those that are lost. */
export class Pool<Request> {
  /** How many threads it keeps. */
  size = Math.min(INITIAL_THREADS, availableParallelism())
  private readonly threads = new Set<Thread<Request>>()
  private readonly idle: Thread<Request>[] = []
  private readonly waiting: Waiter<Request>[] = []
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
    try {
      return await use(thread)
    } finally {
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
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }))
  }

  private giveBack(thread: Thread<Request>): void {
    if (thread.lost) {
      this.threads.delete(thread)
      this.fill()
    } else if (this.waiting.length > 0) this.waiting.shift()!.resolve(thread)
    else this.idle.push(thread)
  }

  private fill(): void {
    while (!this.closed && this.threads.size < this.size) {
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
