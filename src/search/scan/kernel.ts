import type { Prefilter } from '../pattern/program.js'

/** Byte addresses in a kernel's memory. `scan.as.ts` has the same numbers. */
export const Address = {
  /** Four DFA states, then their four text positions. */
  laneStates: 0,
  lanePositions: 16,
  /** The state in which `run` stopped. */
  lastState: 32,
  nibbles: 64,
  /** For each byte, the offset of its column in a row of the table. */
  classes: 1024,
  needles: 2048,
  /** The DFA. A state is the address of its row, which holds next states. */
  table: 0x10000,
  /** `listGrams` works where the DFA would be: a bit for each hash, then the list. */
  gramBits: 0x10000,
  grams: 0x20000,
  /** An entry from here up stops a run. Read as rows, these addresses lead only to themselves. */
  stop: 0x200000,
  text: 0x210000,
} as const

export const LANE_COUNT = 4

export const GRAM_HASH_BITS = 18
/** The hash of four bytes, read as a little-endian number. Setting one bit in each makes A-Z the same as a-z. */
export const hashOfGram = (gram: number): number => Math.imul(gram | 0x20202020, 0x9e3779b1) >>> (32 - GRAM_HASH_BITS)

/** Bytes past the end of the text that a kernel may load, and where the scanner may put a last line feed. */
export const TEXT_PADDING = 256

/** A position inside the first occurrence in `[from, to)` of a needle or a shape, or -1. */
export type NeedleSearch = (from: number, to: number) => number

/** The scanner's inner loops and their memory. Positions are offsets into `text`, and ranges exclude their end. */
export interface Kernel {
  /** Both views are replaced when `reserve` grows the memory. */
  readonly text: Buffer
  /** All of the memory below the text. */
  readonly words: Int32Array
  /** Makes room for `length` bytes of text, keeping what is there. */
  reserve(length: number): void

  /** The first position of `byte`, or -1. */
  indexOf(byte: number, from: number, to: number): number
  hasNul(from: number, to: number): boolean
  /** Where the line that holds `position` starts, but not below `floor`. */
  lineStart(floor: number, position: number): number
  countLines(from: number, to: number): number
  /** Valid until the next call. Undefined if this kernel would find its hits no faster than the DFA does. */
  prepareSearch(prefilter: Prefilter): NeedleSearch | undefined

  /** Lists the distinct hashes of the range's 4-grams at `Address.grams`, and returns how many. It voids the DFA. */
  listGrams(from: number, to: number): number

  /** Runs the DFA up to `to`, or up to the byte whose entry is a stop, and returns that position. */
  run(state: number, from: number, to: number): number
  /** Runs all the lanes in step, until one meets a stop. Absent where that would gain nothing. */
  runLanes?(steps: number): void
}
