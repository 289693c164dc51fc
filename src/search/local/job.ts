// What the main thread and the scan threads say to each other.
import type { Program } from '../pattern/program.js'
import type { CheckedGrep } from '../query.js'
import type { Sweep } from '../resident/sweep.js'
import type { Batch } from '../results/batch.js'
import type { Page } from '../results/paths.js'
import type { BytePath } from '../select/byte-path.js'
import type { Selection, Start } from '../select/filter.js'
import type { GitHome } from '../select/rule-files.js'
import type { Plan } from './plan.js'

/** The slots of a query's shared `control` array. */
export const Control = {
  /** Not 0 once the query is over. The scanner expects it in this slot. */
  stop: 0,
  /** How many threads have nothing to do. A busy one that sees this gives away half its work. */
  idleThreads: 1,
  /** The parts of a flood that the caller has not taken yet. */
  unreadParts: 2,
  length: 3,
} as const

/** Where a query looks. */
export interface Place {
  /** The root's real path, ending in `/`. */
  root: BytePath
  /** The target's real path. A folder's ends in `/`, and paths in a `Work` or a `Batch` continue it. */
  base: BytePath
  start: Start
  gitHome: GitHome
}

export interface Grep {
  kind: 'grep'
  program: Program
  context: CheckedGrep['context']
  rawLines: boolean
}

export interface List {
  kind: 'list'
  withTimes: boolean
}

/** What all the tasks of a query share. */
export interface Job {
  control: Int32Array
  place: Place
  selection: Selection
  action: Grep | List
  plan?: Plan
}

/** Consecutive files and folders that are still to be visited. */
export interface Work {
  /** Paths with a NUL between them. A folder ends in `/`, and the empty path is the target itself. */
  entries: BytePath
  /** The same as bytes in shared memory, instead. That spares the main thread a copy of a long list. */
  sharedEntries?: Uint8Array
  /** For work that the index chose: where each entry's shortcut starts in the job's plan. */
  shortcuts?: number[]
  /** One file with more matching text than a batch should hold. Its lines are sent in parts, as they are taken. */
  flood?: boolean
}

export type Task =
  | { kind: 'greet' }
  | { kind: 'compile'; pattern: CheckedGrep['pattern'] }
  | { kind: 'sweep'; sweep: Sweep }
  | { kind: 'page'; batches: Batch[]; page: Page }
  /** `job` is left out if the thread's last task had the same. `keep` is how many matches are needed as lines. */
  | { kind: 'work'; job: Job | undefined; work: Work; keep: number }

/** Sent in the middle of a task: work for another thread, which follows all that this one keeps, or part of a flood. */
export type WorkNote = { spare: Work } | { part: Batch }

export interface WorkDone {
  batch: Batch
  /** What the task did not get to in its slice of time. */
  rest: Work[]
}
