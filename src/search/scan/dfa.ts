// A DFA that is built while it runs. The kernel follows the table; each entry that it finds missing is worked out here,
// at the cost of one step of the NFA. A full table is emptied, so memory is bounded and time stays linear in the text.
//
// The DFA only tells whether a line matches. It learns that one byte late, at the line feed at the latest, because an
// assertion needs to see what follows. A line feed leads back to the start.
import {
  CRLF_LOOKS,
  looksBetween,
  SIDE_COUNT,
  Side,
  sideAfter,
  sideBefore,
  sideOfByte,
  UNICODE_LOOKS,
} from '../pattern/looks.js'
import { type Automaton, LINE_FEED } from '../pattern/program.js'
import { NO_NODE, Stepper } from '../pattern/stepper.js'
import { DfaStates } from './dfa-states.js'
import { Address, type Kernel } from './kernel.js'

export const START = Address.table
const MISSING = Address.stop
export const MATCH = Address.stop + 4
/** The next state depends on more text than one byte. */
const BY_SIDES = Address.stop + 8
/** Stands for the side of a state when the last byte alone does not settle it. */
const UNSETTLED = SIDE_COUNT
/** What a byte outside ASCII may turn out to be part of. */
const WIDE_SIDES = [Side.unicodeWord, Side.other, Side.invalid]
/** Working out one entry adds at most this many states. */
const SPARE_ROWS = WIDE_SIDES.length ** 2

export class Dfa {
  /** Counts the times that the table was emptied, which voids every state but `START`. */
  resets = 0
  private readonly stepper: Stepper
  private readonly states: DfaStates
  private readonly rowBytes: number
  /** The next states for `BY_SIDES` entries, by entry and both sides. */
  private readonly bySides = new Map<number, number>()
  private readonly fresh = new Map<number, Int32Array | 'match'>()

  constructor(
    private readonly kernel: Kernel,
    private readonly automaton: Automaton,
    maxStates = Infinity,
  ) {
    this.stepper = new Stepper(automaton)
    this.rowBytes = writeByteClasses(kernel.words, automaton)
    const rows = Math.floor((Address.stop - Address.table) / this.rowBytes)
    this.states = new DfaStates(Math.min(maxStates, rows - SPARE_ROWS))
    kernel.words.fill(MISSING, MISSING >> 2, (BY_SIDES + this.rowBytes) >> 2)
    this.reset()
  }

  /** Whether the kernel stops in `state` at the byte at `at`. */
  stopsAt(state: number, at: number): boolean {
    return this.kernel.words[this.entry(state, this.kernel.text[at]!)]! >= Address.stop
  }

  /** The state after the byte at `at`, or `MATCH`. Assertions see the text from `start` to `end`. */
  next(state: number, at: number, start: number, end: number): number {
    const { text, words } = this.kernel
    const byte = text[at]!
    const entry = this.entry(state, byte)
    if (words[entry] === MISSING) words[entry] = this.computeEntry(state, byte)
    const target = words[entry] === BY_SIDES ? this.nextBySides(state, at, start, end) : words[entry]!
    return this.states.full ? this.resetKeeping(target) : target
  }

  /** Even where the sides are in doubt, they seldom matter: most threads cannot take a byte outside ASCII. */
  private computeEntry(state: number, byte: number): number {
    const { looks } = this.automaton
    const side = this.states.sides[this.indexOf(state)]!
    // After a carriage return it matters whether a line feed is real or was added to end the text.
    if (side === Side.carriageReturn && byte === LINE_FEED && looks & CRLF_LOOKS) return BY_SIDES
    const wide = byte >= 0x80 && looks & UNICODE_LOOKS
    if (side !== UNSETTLED && !wide) return this.compute(state, byte, side, sideOfByte(byte))
    const targets = (side === UNSETTLED ? WIDE_SIDES : [side]).flatMap((before) =>
      (wide ? WIDE_SIDES : [sideOfByte(byte)]).map((after) => this.compute(state, byte, before, after)),
    )
    return targets.every((target) => target === targets[0]) ? targets[0]! : BY_SIDES
  }

  private nextBySides(state: number, at: number, start: number, end: number): number {
    const { text } = this.kernel
    const before = sideBefore(text, start, at, this.automaton.wordRanges)
    const after = sideAfter(text, at, end, this.automaton.wordRanges)
    const key = (this.entry(state, text[at]!) * SIDE_COUNT + before) * SIDE_COUNT + after
    let target = this.bySides.get(key)
    if (target === undefined) {
      target = this.compute(state, text[at]!, before, after)
      this.bySides.set(key, target)
    }
    return target
  }

  private entry(state: number, byte: number): number {
    return (state + this.kernel.words[(Address.classes >> 2) + byte]!) >> 2
  }

  private indexOf(state: number): number {
    return (state - START) / this.rowBytes
  }

  private compute(state: number, byte: number, before: number, after: number): number {
    const { stepper, states } = this
    const index = this.indexOf(state)
    const looks = this.automaton.looks && this.automaton.looks & looksBetween(before, after)
    const fresh = this.freshThreads(byte, looks)
    if (fresh === 'match') return MATCH
    stepper.begin(byte, looks)
    for (let i = states.starts[index]!; i < states.starts[index + 1]!; i += 2) {
      if (stepper.advance(states.pool[i]!, states.pool[i + 1]!)) return MATCH
    }
    if (byte === LINE_FEED) return START
    stepper.adopt(fresh)
    return this.stateOf(stepper.next, stepper.length, this.sideLeftBy(byte))
  }

  /** What becomes of a match that begins at `byte`. It is the same in every state, and costly with many alternatives. */
  private freshThreads(byte: number, looks: number): Int32Array | 'match' {
    const { stepper } = this
    const key = (looks << 10) | this.entry(0, byte)
    let threads = this.fresh.get(key)
    if (threads === undefined) {
      stepper.begin(byte, looks)
      threads = stepper.advance(this.automaton.start, NO_NODE) ? 'match' : stepper.next.slice(0, stepper.length)
      this.fresh.set(key, threads)
    }
    return threads
  }

  private sideLeftBy(byte: number): number {
    const { looks } = this.automaton
    if (looks === 0) return Side.edge
    return byte >= 0x80 && looks & UNICODE_LOOKS ? UNSETTLED : sideOfByte(byte)
  }

  private stateOf(threads: Int32Array, length: number, side: number): number {
    const known = this.states.count
    const index = this.states.intern(threads, length, side)
    const state = START + index * this.rowBytes
    if (index === known) this.kernel.words.fill(MISSING, state >> 2, (state + this.rowBytes) >> 2)
    return state
  }

  private reset(): void {
    this.resets++
    this.states.clear()
    this.bySides.clear()
    this.fresh.clear()
    this.stateOf(this.stepper.next, 0, Side.edge)
  }

  /** Empties the table, and returns what `state` is called afterwards. */
  private resetKeeping(state: number): number {
    const { pool, starts, sides } = this.states
    const index = this.indexOf(state === MATCH ? START : state)
    const threads = pool.slice(starts[index], starts[index + 1])
    const side = sides[index]!
    this.reset()
    return state === MATCH ? MATCH : this.stateOf(threads, threads.length, side)
  }
}

/** Gives bytes that the automaton cannot tell apart the same column, and returns the size of a row. */
function writeByteClasses(words: Int32Array, { tries, looks }: Automaton): number {
  const startsClass = new Uint8Array(257)
  const separate = (low: number, high: number) => {
    startsClass[low] = 1
    startsClass[high + 1] = 1
  }
  for (let node = 0; node < tries.length; node += 1 + 3 * tries[node]!) {
    for (let edge = node + 1; edge < node + 1 + 3 * tries[node]!; edge += 3) separate(tries[edge]!, tries[edge + 1]!)
  }
  separate(LINE_FEED, LINE_FEED)
  separate(0x80, 0xff)
  let column = 0
  for (let byte = 0; byte < 256; byte++) {
    if (byte > 0 && (startsClass[byte] || (looks && sideOfByte(byte) !== sideOfByte(byte - 1)))) column += 4
    words[(Address.classes >> 2) + byte] = column
  }
  return column + 4
}
