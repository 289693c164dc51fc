import { SearchError } from './errors.js'

/** The asynchronous queries of one workspace. An abort or `close` rejects a query at once, and tells its work to stop. */
export class RunningQueries {
  private readonly running = new Set<AbortController>()
  private closed = false

  async run<T>(caller: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.closed) throw new SearchError('UNAVAILABLE', 'The workspace is closed. Open it again to search.')
    const controller = new AbortController()
    const { signal } = controller
    const abort = (): void =>
      controller.abort(new SearchError('ABORTED', 'The search was aborted.', { cause: caller?.reason }))
    if (caller?.aborted) abort()
    signal.throwIfAborted()
    caller?.addEventListener('abort', abort)
    this.running.add(controller)
    try {
      return await new Promise<T>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason))
        work(signal).then(resolve, reject)
      })
    } finally {
      caller?.removeEventListener('abort', abort)
      this.running.delete(controller)
    }
  }

  close(): void {
    this.closed = true
    for (const query of this.running)
      query.abort(new SearchError('ABORTED', 'The workspace was closed during the search.'))
  }
}
