import { Control, type Work } from '../local/job.js'

interface Loan {
  memory: SharedArrayBuffer
  control: Int32Array
}

/** Pages that are never written cost no memory, so a loan has room for larger plans than the first. */
const HEADROOM = 4

/** Shared memory that is reused once its query is over. */
class Lender {
  private loans: Loan[] = []

  lend(control: Int32Array, bytes: number): SharedArrayBuffer {
    const isOver = (loan: Loan) => Atomics.load(loan.control, Control.stop) !== 0
    const free = this.loans.find((loan) => isOver(loan) && loan.memory.byteLength >= bytes)
    const memory = free?.memory ?? new SharedArrayBuffer(HEADROOM * bytes)
    this.loans = [...this.loans.filter((loan) => !isOver(loan)), { memory, control }]
    return memory
  }
}

/** Where plans live, since a copy for each thread would pile up as garbage. `control` is the borrowing query's. */
export class PlanMemory {
  private readonly forNumbers = new Lender()
  private readonly forPaths = new Lender()

  numbers(control: Int32Array, length: number): Float64Array {
    return new Float64Array(this.forNumbers.lend(control, length * Float64Array.BYTES_PER_ELEMENT))
  }

  share(control: Int32Array, works: Work[]): Work[] {
    const bytes = works.reduce((sum, { entries }) => sum + entries.length, 0)
    const memory = Buffer.from(this.forPaths.lend(control, bytes))
    let end = 0
    return works.map(({ entries, shortcuts }) => {
      const start = end
      end += memory.write(entries, start, 'latin1')
      return { entries: '', sharedEntries: memory.subarray(start, end), shortcuts }
    })
  }
}
