import { type BytePath, fromBytePath } from '../select/byte-path.js'
import { inPathOrder } from '../select/order.js'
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
    for (const entry of batch.skipped) this.skipped.push(entry)
  }

  /** What was skipped since the last call and, for an answer that `isEmpty`, what was passed over. */
  take(isEmpty: boolean): { skipped: Skipped[]; passedOver?: PassedOver } {
    const skipped = this.skipped
      .sort(inWalkOrder)
      .map(({ path, reason }) => ({ path: fromBytePath(this.label + path).replace(/(?<=.)\/$/, '') || '.', reason }))
    this.skipped = []
    return isEmpty ? { skipped, passedOver: this.passedOver.report(this.label) } : { skipped }
  }
}

export function inWalkOrder(a: Skipped, b: Skipped): number {
  return inPathOrder(a.path, b.path)
}
