import { SearchError } from '../errors.js'
import { Control } from './job.js'

/** The life of one query. Ending it tells its threads to stop and wakes its caller at once, whatever they are doing. */
export class Lifetime {
  readonly control = new Int32Array(new SharedArrayBuffer(Control.length * Int32Array.BYTES_PER_ELEMENT))
  private error: SearchError | undefined
  private interrupt: ((error: SearchError) => void) | undefined
  private readonly cleanUps: (() => void)[] = []

  constructor(signal: AbortSignal | undefined) {
    if (!signal) return
    const onAbort = () => this.abort('The search was aborted.', signal.reason)
    signal.addEventListener('abort', onAbort)
    this.onEnd(() => signal.removeEventListener('abort', onAbort))
    if (signal.aborted) onAbort()
  }

  get ended(): boolean {
    return Atomics.load(this.control, Control.stop) !== 0
  }

  abort(message: string, cause?: unknown): void {
    this.error ??= new SearchError('ABORTED', message, { cause })
    this.interrupt?.(this.error)
    this.end()
  }

  end(): void {
    Atomics.store(this.control, Control.stop, 1)
    for (const cleanUp of this.cleanUps.splice(0)) cleanUp()
  }

  onEnd(cleanUp: () => void): void {
    this.cleanUps.push(cleanUp)
  }

  throwIfAborted(): void {
    if (this.error) throw this.error
  }

  /** Settles like `promise`, unless the query is aborted first. A query waits for one thing at a time. */
  race<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.interrupt = reject
      promise.then(resolve, reject)
      if (this.error) reject(this.error)
    })
  }
}
