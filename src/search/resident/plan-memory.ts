import { Control, type Work } from '../local/job.js'

interface Loan {
  memory: SharedArrayBuffer
  control: Int32Array
}

/** Pages that are never written cost no memory, so a loan has room for larger plans than the first. */
const HEADROOM = 4

/** More queries than this seldom run at once. */
const MAX_SPARES = 8

const isOver = (loan: Loan): boolean => Atomics.load(loan.control, Control.stop) !== 0

/** Shared memory that is reused once its query is over. Dropping it would free it only after every thread's collection. */
class Lender {
  private loans: Loan[] = []

  get isIdle(): boolean {
    return this.loans.every(isOver)
  }

  lend(control: Int32Array, bytes: number): SharedArrayBuffer {
    const running: Loan[] = []
    const spares: Loan[] = []
    for (const loan of this.loans) (isOver(loan) ? spares : running).push(loan)
    spares.sort((a, b) => a.memory.byteLength - b.memory.byteLength)
    const fitting = spares.findIndex((loan) => loan.memory.byteLength >= bytes)
    const memory = fitting < 0 ? new SharedArrayBuffer(HEADROOM * bytes) : spares.splice(fitting, 1)[0]!.memory
    this.loans = [...running, ...spares.slice(-MAX_SPARES), { memory, control }]
    return memory
  }
}

/** Where plans live, since a copy for each thread would pile up as garbage. `control` is the borrowing query's. */
export class PlanMemory {
  private readonly forNumbers = new Lender()
  private readonly forPaths = new Lender()

  /** Whether every query that was given a plan is over. */
  get isIdle(): boolean {
    return this.forNumbers.isIdle
  }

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
