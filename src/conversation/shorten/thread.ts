import type { EventEmitter } from 'node:events'
import { Worker } from 'node:worker_threads'
import { addressSpaceLeft } from '../../base/address-space.js'
import { distFile } from '../../base/package.js'
import type { Job, Shortened } from './job.js'

/** Far above what output of that size needs. It ends a user's filter that backtracks without end. */
const BASE_TIMEOUT_MS = 10_000
const TIMEOUT_MS_PER_MIB = 1000

/** One worker at a time, so that several huge results do not add up in memory. */
let queue: Promise<unknown> = Promise.resolve()

interface Order {
  job: Job
  home: string
}

/** Emits the result as a `message`, or an `error`, and then `exit`. */
interface Helper {
  events: EventEmitter
  stop(): Promise<unknown>
}

function startThread(workerData: Order): Helper {
  // The host's own Node options, such as a loader, are of no use to a built file.
  const worker = new Worker(distFile('shorten.worker.js'), { workerData, execArgv: [] })
  return { events: worker, stop: () => worker.terminate() }
}

/** Under `ulimit -v`, a thread that finds no room aborts its whole process. Another process has room of its own. */
function startProcess(order: Order): Helper {
  const { fork } = process.getBuiltinModule('node:child_process') // Late, because a hook pays for each module.
  const child = fork(distFile('shorten-process.worker.js'), {
    execArgv: [],
    // Each of glibc's arenas reserves 64 MB. In Bun, `execPath` is the host's program unless it is told otherwise.
    env: { ...process.env, NODE_OPTIONS: '', MALLOC_ARENA_MAX: '1', BUN_BE_BUN: '1' },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    cwd: '/proc', // Where it can leave no core file.
  })
  const ended = new Promise((resolve) => child.on('close', resolve).on('error', resolve))
  child.on('exit', (code, signal) => {
    if (!child.killed)
      child.emit('error', new Error(`the condenser ended with ${signal ?? `code ${code}`}, under ulimit -v`))
  })
  child.send(order)
  return { events: child, stop: () => (child.kill('SIGKILL') ? ended : Promise.resolve()) }
}

async function runHelper(order: Order, size: number, signal?: AbortSignal): Promise<Shortened | undefined> {
  if (signal?.aborted) return undefined
  const { events, stop } = addressSpaceLeft() === Infinity ? startThread(order) : startProcess(order)
  const timeoutMs = BASE_TIMEOUT_MS + Math.round((size / 2 ** 20) * TIMEOUT_MS_PER_MIB)
  let timer: NodeJS.Timeout | undefined
  try {
    return await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`no result after ${timeoutMs} ms`)), timeoutMs)
      signal?.addEventListener('abort', stop)
      events.on('message', (result) => (result instanceof Error ? reject(result) : resolve(result || undefined)))
      events.on('error', reject).on('exit', () => resolve(undefined))
    })
  } finally {
    clearTimeout(timer)
    signal?.removeEventListener('abort', stop)
    await stop()
  }
}

/** `runJob` on a thread of its own, which ends with the job and so gives all its memory back. */
export function runOffThread(
  job: Job,
  home: string,
  size: number,
  signal?: AbortSignal,
): Promise<Shortened | undefined> {
  const result = queue.then(() => runHelper({ job, home }, size, signal))
  queue = result.catch(() => {}) // The caller gets the error through `result`.
  return result
}
