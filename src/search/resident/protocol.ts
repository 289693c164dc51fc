// What the main thread and a root's keeper say to each other.
import type { CheckedFind } from '../listing/find-query.js'
import type { Job, Place, Work } from '../local/job.js'
import type { Plan } from '../local/plan.js'
import type { Batch } from '../results/batch.js'
import type { Page, PathTable } from '../results/paths.js'

/** The slots of the shared array through which a keeper reports. */
export const Report = {
  state: 0,
  ranOutOfWatches: 1,
  files: 2,
  textBytes: 3,
  indexBytes: 4,
  cacheBytes: 5,
  /** Written by the main thread instead: how many queries are running. */
  queries: 6,
  length: 7,
} as const
export const State = { building: 0, ready: 1, unfit: 2 } as const

export interface KeeperOptions {
  /** The root as a target. */
  place: Place
  deny: string[]
  watch: boolean
  maxWatches: number | undefined
  maxEntries: number
  cacheBytes: number
  report: Float64Array
}

export type PathsRequest =
  | { kind: 'list'; job: Job; page: Page }
  | { kind: 'find'; job: Omit<Job, 'action'>; page: Page; wanted: Pick<CheckedFind, 'pattern' | 'type'> }

/** A query's answer is undefined if it has to scan instead. */
export type Request =
  | { kind: 'build' }
  | { kind: 'grep'; job: Job; keep: number }
  | { kind: 'ls'; job: Omit<Job, 'action'> }
  /** `tableId` names the table that the main thread has kept. */
  | (PathsRequest & { tableId: number | undefined })

/** The start of the answer, and what is left for the scan threads. */
export interface GrepStart {
  batch: Batch
  rest: Work[]
  plan?: Plan
}

export interface Listing {
  /** Its `total` is that of the whole listing, and its paths are left out. */
  batch: Batch
  /** A short page is spelled out. A long one is rows of a table, which is left out if the main thread has it. */
  page: string[] | { rows: Uint32Array; table: PathTable | undefined }
}
