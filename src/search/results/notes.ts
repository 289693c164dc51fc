import { type BytePath, fromBytePath } from '../select/byte-path.js'
import { PassedOverLog } from '../select/passed-over.js'
import type { PassedOver, Skipped } from '../types.js'
import type { Batch } from './batch.js'

/** Gathers what batches say beside their results: what could not be read, and what was left out. */
export class WalkNotes {
  searchedAny = false
  private skipped: Skipped[] = []
  private readonly passedOver = new PassedOverLog()

  constructor(private readonly label: BytePath) {}

  add(batch: Batch): void {
    this.searchedAny ||= batch.searchedAny
    for (const example of batch.passedOver) this.passedOver.add(example)
    for (const { path, reason } of batch.skipped)
      this.skipped.push({ path: fromBytePath(this.label + path).replace(/(?<=.)\/$/, '') || '.', reason })
  }

  /** What was skipped since the last call and, for an answer that `isEmpty`, what was passed over. */
  take(isEmpty: boolean): { skipped: Skipped[]; passedOver?: PassedOver } {
    const skipped = this.skipped.sort(inWalkOrder)
    this.skipped = []
    return isEmpty ? { skipped, passedOver: this.passedOver.report(this.label) } : { skipped }
  }
}

export function inWalkOrder(a: Skipped, b: Skipped): number {
  const key = ({ path }: Skipped) => Buffer.from(path.replaceAll('/', '\0'))
  return Buffer.compare(key(a), key(b))
}
