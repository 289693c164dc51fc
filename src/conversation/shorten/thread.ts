import { Worker } from 'node:worker_threads'
import { distFile } from '../../base/package.js'
import type { Job, Shortened } from './job.js'

/** Far above what output of that size needs. It ends a user's filter that backtracks without end. */
const BASE_TIMEOUT_MS = 10_000
const TIMEOUT_MS_PER_MIB = 1000

/** One worker at a time, so that several huge results do not add up in memory. */
let queue: Promise<unknown> = Promise.resolve()

async function runWorker(job: Job, home: string, size: number, signal?: AbortSignal): Promise<Shortened | undefined> {
  if (signal?.aborted) return undefined
  // The host's own Node options, such as a loader, are of no use to a built file.
  const worker = new Worker(distFile('shorten.worker.js'), { workerData: { job, home }, execArgv: [] })
  const timeoutMs = BASE_TIMEOUT_MS + Math.round((size / 2 ** 20) * TIMEOUT_MS_PER_MIB)
  const stop = (): void => void worker.terminate()
  let timer: NodeJS.Timeout | undefined
  try {
    return await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`no result after ${timeoutMs} ms`)), timeoutMs)
      signal?.addEventListener('abort', stop)
      worker.on('message', resolve).on('error', reject)
      worker.on('exit', () => resolve(undefined))
    })
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', stop)
    await worker.terminate()
  }
}

/** `runJob` on a thread of its own, which ends with the job and so gives all its memory back. */
export function runOffThread(
  job: Job,
  home: string,
  size: number,
  signal?: AbortSignal,
): Promise<Shortened | undefined> {
  const result = queue.then(() => runWorker(job, home, size, signal))
  queue = result.catch(() => {}) // The caller gets the error through `result`.
  return result
}
