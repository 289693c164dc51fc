/** Numbers kept for the threads of all states together: 16 MB, enough for `.{2000}`. */
const POOL_SIZE = 1 << 22

/** The states that a lazy DFA has met, numbered from 0. Each is a list of threads and the `Side` that precedes it. */
export class DfaStates {
  count = 0
  /** The threads of state `i` lie in `pool` from `starts[i]` to `starts[i + 1]`. */
  pool = new Int32Array(256)
  readonly starts = [0]
  readonly sides: number[] = []
  /** The newest state with a given hash, and for each state the previous one with its hash. */
  private readonly byHash = new Map<number, number>()
  private readonly sameHash: (number | undefined)[] = []

  constructor(private readonly capacity: number) {}

  get full(): boolean {
    return this.count >= this.capacity || this.starts[this.count]! >= POOL_SIZE
  }

  clear(): void {
    this.count = 0
    this.byHash.clear()
  }

  /** The number of the state with the first `length` entries of `threads`, which is added if it is new. */
  intern(threads: Int32Array, length: number, side: number): number {
    let hash = side
    for (let i = 0; i < length; i++) hash = Math.imul(hash ^ threads[i]!, 0x9e3779b1) ^ (hash >>> 15)
    hash >>>= 2
    const newest = this.byHash.get(hash)
    for (let state = newest; state !== undefined; state = this.sameHash[state]) {
      if (this.sides[state] === side && this.holds(state, threads, length)) return state
    }
    this.byHash.set(hash, this.count)
    this.sameHash[this.count] = newest
    this.sides[this.count] = side
    this.append(threads, length)
    return this.count++
  }

  private holds(state: number, threads: Int32Array, length: number): boolean {
    const start = this.starts[state]!
    if (this.starts[state + 1]! - start !== length) return false
    for (let i = 0; i < length; i++) if (this.pool[start + i] !== threads[i]) return false
    return true
  }

  private append(threads: Int32Array, length: number): void {
    const start = this.starts[this.count]!
    if (start + length > this.pool.length) {
      const grown = new Int32Array(2 * (start + length))
      grown.set(this.pool)
      this.pool = grown
    }
    for (let i = 0; i < length; i++) this.pool[start + i] = threads[i]!
    this.starts[this.count + 1] = start + length
  }
}
