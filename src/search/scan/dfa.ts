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
export const MATCH = -2
const MISSING = -1
/** Stands for the side of a state when the last byte alone does not settle it. */
const UNSETTLED = SIDE_COUNT

export class Dfa {
  /** Counts the times that the table was emptied, which voids every state but `START`. */
  resets = 0
  private readonly stepper: Stepper
  private readonly states: DfaStates
  private readonly rowBytes: number
  /** Transitions that depend on more text than one byte, and so cannot be in the table: by entry and both sides. */
  private readonly bySides = new Map<number, number>()

  constructor(
    private readonly kernel: Kernel,
    private readonly automaton: Automaton,
    maxStates = Infinity,
  ) {
    this.stepper = new Stepper(automaton)
    this.rowBytes = writeByteClasses(kernel.words, automaton)
    this.states = new DfaStates(Math.min(maxStates, Math.floor((Address.text - Address.table) / this.rowBytes)))
    this.reset()
  }

  /** Whether the kernel stops in `state` at the byte at `at`. */
  stopsAt(state: number, at: number): boolean {
    return this.kernel.words[this.entry(state, this.kernel.text[at]!)]! < 0
  }

  /** The state after the byte at `at`, or `MATCH`. Assertions see the text from `start` to `end`. */
  next(state: number, at: number, start: number, end: number): number {
    const { text, words } = this.kernel
    const byte = text[at]!
    const entry = this.entry(state, byte)
    if (words[entry] !== MISSING) return words[entry]!
    const { looks, wordRanges } = this.automaton
    const { resets } = this
    const side = this.states.sides[this.indexOf(state)]!
    if (side !== UNSETTLED && !(byte >= 0x80 && looks & UNICODE_LOOKS)) {
      const target = this.compute(state, byte, looksBetween(side, sideOfByte(byte)))
      if (resets === this.resets) words[entry] = target
      return target
    }
    const before = sideBefore(text, start, at, wordRanges)
    const after = sideAfter(text, at, end, wordRanges)
    const key = (entry * SIDE_COUNT + before) * SIDE_COUNT + after
    let target = this.bySides.get(key)
    if (target !== undefined) return target
    target = this.compute(state, byte, looksBetween(before, after))
    if (resets === this.resets) this.bySides.set(key, target)
    return target
  }

  private entry(state: number, byte: number): number {
    return (state + this.kernel.words[(Address.classes >> 2) + byte]!) >> 2
  }

  private indexOf(state: number): number {
    return (state - START) / this.rowBytes
  }

  private compute(state: number, byte: number, looks: number): number {
    const { stepper, states } = this
    const index = this.indexOf(state)
    stepper.begin(byte, looks)
    for (let i = states.starts[index]!; i < states.starts[index + 1]!; i += 2) {
      if (stepper.advance(states.pool[i]!, states.pool[i + 1]!)) return MATCH
    }
    if (stepper.advance(this.automaton.start, NO_NODE)) return MATCH
    if (byte === LINE_FEED) return START
    if (states.full) this.reset()
    return this.stateOf(stepper.length, this.sideLeftBy(byte))
  }

  private sideLeftBy(byte: number): number {
    const { looks } = this.automaton
    if (looks === 0) return Side.edge
    if (byte >= 0x80 && looks & UNICODE_LOOKS) return UNSETTLED
    const side = sideOfByte(byte)
    // After a carriage return it matters whether the line feed is real or was added to end the text.
    return side === Side.carriageReturn && looks & CRLF_LOOKS ? UNSETTLED : side
  }

  /** The state that holds the first `length` entries of the stepper's threads. */
  private stateOf(length: number, side: number): number {
    const known = this.states.count
    const index = this.states.intern(this.stepper.next, length, side)
    const state = START + index * this.rowBytes
    if (index === known) this.kernel.words.fill(MISSING, state >> 2, (state + this.rowBytes) >> 2)
    return state
  }

  private reset(): void {
    this.resets++
    this.states.clear()
    this.bySides.clear()
    this.stateOf(0, Side.edge)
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
