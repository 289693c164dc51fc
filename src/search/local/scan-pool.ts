import { Pool } from '../threads/pool.js'
import type { Task } from './job.js'

export interface ScanPool {
  pool: Pool<Task>
  /** Call it once. The last to leave waits until the threads have stopped. */
  leave(): Promise<void>
}

let shared: { pool: Pool<Task>; members: number } | undefined

/** All the workspaces of a process share one pool, since they share its cores. */
export function joinScanPool(): ScanPool {
  shared ??= { pool: new Pool<Task>('scan', { kind: 'greet' }), members: 0 }
  const joined = shared
  joined.members++
  return {
    pool: joined.pool,
    async leave() {
      if (--joined.members > 0) return
      shared = undefined
      await joined.pool.close()
    },
  }
}
