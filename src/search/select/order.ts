import type { BytePath } from './byte-path.js'

/** Sorting each folder's entries with this, and walking depth first, gives the order of `rg --sort path`. */
export function byName(a: { name: BytePath }, b: { name: BytePath }): number {
  return a.name < b.name ? -1 : a.name > b.name ? 1 : 0
}

/** The same order for whole paths, in which `/` comes before every other byte. */
export function inPathOrder(a: BytePath, b: BytePath): number {
  let at = 0
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++
  const key = (path: BytePath) => (at === path.length ? -1 : path[at] === '/' ? 0 : path.charCodeAt(at))
  return key(a) - key(b)
}

const DIGIT_BITS = 11
const DIGIT_MASK = (1 << DIGIT_BITS) - 1

/** Reused, because V8 lets tens of megabytes of dead buffers pile up before it collects them. */
let scratch: ArrayBuffer | undefined

/**
 * The indexes of `times` from the oldest to the newest; ties keep their order. A radix sort over the bits of the
 * numbers, because a comparison sort would be most of a warm glob's time.
 */
export function oldestFirst(times: ArrayLike<number>): Uint32Array {
  const count = times.length
  if (scratch === undefined || scratch.byteLength < 16 * count) scratch = new ArrayBuffer(16 * count)
  const keys = new Float64Array(scratch, 0, count)
  keys.set(times)
  // Doubles order like their bits only while none is negative.
  let least = 0
  for (let i = 0; i < count; i++) least = Math.min(least, keys[i]!)
  let order = new Uint32Array(scratch, 8 * count, count)
  for (let i = 0; i < count; i++) {
    keys[i]! -= least
    order[i] = i
  }
  const words = new Uint32Array(scratch)
  let sorted = new Uint32Array(scratch, 12 * count, count)
  const starts = new Uint32Array(DIGIT_MASK + 2)
  for (let half = 0; half < 2; half++) {
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      if (sortByDigit(words.subarray(half), shift, starts, order, sorted)) [order, sorted] = [sorted, order]
    }
  }
  return order.slice()
}

/** False, with nothing written, if every key has the same digit. */
function sortByDigit(
  words: Uint32Array,
  shift: number,
  starts: Uint32Array,
  from: Uint32Array,
  to: Uint32Array,
): boolean {
  const count = from.length
  starts.fill(0)
  for (let i = 0; i < count; i++) starts[((words[2 * i]! >>> shift) & DIGIT_MASK) + 1]!++
  if (count === 0 || starts[((words[0]! >>> shift) & DIGIT_MASK) + 1] === count) return false
  for (let digit = 1; digit <= DIGIT_MASK; digit++) starts[digit]! += starts[digit - 1]!
  for (let i = 0; i < count; i++) to[starts[(words[2 * from[i]!]! >>> shift) & DIGIT_MASK]!++] = from[i]!
  return true
}
