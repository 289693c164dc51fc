import { Worker } from 'node:worker_threads'
import { distFile } from '../../base/package.js'
import { errorMessage } from '../../base/text.js'
import { SearchError } from '../errors.js'
import type { Reply } from './serve.js'

/** A thread ended while it had work. Another one may well succeed. */
export class ThreadLost extends SearchError {
  constructor(cause: unknown) {
    super('UNAVAILABLE', `A search thread stopped: ${errorMessage(cause)}. Search again, or in a smaller folder.`, {
      cause,
    })
  }
}

interface Call {
  resolve(value: unknown): void
  reject(error: unknown): void
  onNote: ((note: never) => void) | undefined
}

/** V8 would let each thread's nursery grow to 48 MB, for garbage that never outlives one file. */
const YOUNG_GENERATION_MB = 12
/** Under a higher limit V8 lets a heap grow to four times what is live before it collects. */
const OLD_GENERATION_MB = 1024

/** A worker thread that answers requests through `serve`. It keeps the process alive only while it owes an answer. */
export class Thread<Request> {
  /** Set once the thread has stopped, or could not start. */
  lost: ThreadLost | undefined
  private readonly worker: Worker | undefined
  private readonly calls = new Map<number, Call>()
  private nextId = 0
  private awaited = 0

  /** `name` is that of a `NAME.worker.ts`. */
  constructor(name: string, workerData?: unknown) {
    try {
      // A parent's flags (`--input-type`, `--inspect`, loaders) would break the worker or slow it down.
      const options = {
        execArgv: [],
        workerData,
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB, maxOldGenerationSizeMb: OLD_GENERATION_MB },
      }
      this.worker = new Worker(distFile(`${name}.worker.cjs`), options)
        .on('message', (reply: Reply) => this.receive(reply))
        .on('error', (error) => this.lose(error))
        .on('exit', (code) => this.lose(`exit code ${code}`))
      this.worker.unref()
    } catch (error) {
      this.lose(error)
    }
  }

  /** `onNote` receives what the thread sends while it works on this request. */
  async call<Answer, Note = never>(request: Request, onNote?: (note: Note) => void): Promise<Answer> {
    if (this.awaited++ === 0 && !this.lost) this.worker!.ref()
    try {
      return await this.callInBackground(request, onNote)
    } finally {
      if (--this.awaited === 0 && !this.lost) this.worker!.unref()
    }
  }

  /** Like `call`, but the process may exit before the answer. */
  callInBackground<Answer, Note = never>(request: Request, onNote?: (note: Note) => void): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.lost) return reject(this.lost)
      const id = this.nextId++
      this.worker!.postMessage({ id, request })
      this.calls.set(id, { resolve: resolve as Call['resolve'], reject, onNote })
    })
  }

  async close(): Promise<void> {
    this.lose('it was closed')
    await this.worker?.terminate()
  }

  private receive(reply: Reply): void {
    const call = this.calls.get(reply.id)
    if (!call) return
    if ('note' in reply) {
      call.onNote?.(reply.note as never)
      return
    }
    this.calls.delete(reply.id)
    if ('answer' in reply) call.resolve(reply.answer)
    else call.reject(new SearchError(reply.code, reply.message))
  }

  private lose(cause: unknown): void {
    this.lost ??= new ThreadLost(cause)
    for (const call of this.calls.values()) call.reject(this.lost)
    this.calls.clear()
  }
}
