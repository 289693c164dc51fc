import { Control } from '../local/job.js'

interface Loan {
  numbers: Float64Array
  control: Int32Array
}

/** Shared memory for plans, reused once their queries are over. A copy for each thread would pile up as garbage. */
export class PlanMemory {
  private loans: Loan[] = []

  /** `control` is that of the query which the memory is lent to. */
  lend(control: Int32Array, length: number): Float64Array {
    const isOver = (loan: Loan) => Atomics.load(loan.control, Control.stop) !== 0
    const free = this.loans.find((loan) => isOver(loan) && loan.numbers.length >= length)
    // Pages that are never written cost no memory.
    const numbers =
      free?.numbers ?? new Float64Array(new SharedArrayBuffer(4 * length * Float64Array.BYTES_PER_ELEMENT))
    this.loans = [...this.loans.filter((loan) => !isOver(loan)), { numbers, control }]
    return numbers
  }
}
