/** A compiled pattern. It is plain data, so it can be posted to a worker, which then needs no parser. */
export interface Program {
  /** Equal for equal patterns and options. A scanner keeps its warm DFA while this stays the same. */
  id: string
  automaton: Automaton
  /** Absent when the pattern has nothing that is rare enough to pay for a search of its own. */
  prefilter?: Prefilter
  required: Required
  /** No line with fewer bytes can match. */
  minBytes: number
  /** A match may span lines, so each file is searched as a whole. */
  multiline: boolean
  /** The lines that count are those that do not match. */
  invert: boolean
  /** A NUL byte is like any other, and no sign of a binary file. */
  text: boolean
}

/**
 * What every matching line holds, for an index of 4-grams. Literals have at least four bytes, with A-Z lowered.
 * An empty `or` matches nothing.
 *
 * The index must fold A-Z, and must never rule out text that holds U+017F or U+212A: without case these two match
 * `s` and `k`, which is all that the literals say.
 */
export type Required =
  { kind: 'any' } | { kind: 'literal'; bytes: Uint8Array } | { kind: 'and' | 'or'; parts: Required[] }

/** Every match holds one of the needles, or the shape. If the reverse is true too, it is `exact`, and a hit is a match. */
export type Prefilter = { needles: Needle[]; exact: boolean } | { shape: Shape; exact: false }

/** Up to `MAX_SHAPE_BYTES` neighbouring bytes, each from a set of its own, such as two capitals and a digit. */
export interface Shape {
  sets: NibbleSet[]
  /** A character of several bytes may stand for one of them, so any byte above ASCII is a hit as well. */
  wide: boolean
}

/** The bytes whose low four bits are among `lows` and whose high four are among `highs`. Each has a bit for a value. */
export interface NibbleSet {
  lows: number
  highs: number
}

/** Matches where `text[i] | masks[i]` equals `bytes[i]` throughout. A mask of 0x20 ignores the case of a letter. */
export interface Needle {
  bytes: number[]
  masks: number[]
}

export const MAX_NEEDLES = 32
export const MAX_NEEDLE_BYTES = 64
export const MAX_SHAPE_BYTES = 8

/** A Thompson NFA over bytes. Unless the program is `multiline`, no path through it consumes a line feed. */
export interface Automaton {
  /** Three numbers to an instruction: an `Op` and its operands. Instructions are addressed by their offset. */
  code: Int32Array
  start: number
  /** The nodes of every character class: a count, then that many of (low byte, high byte, next node or `TRIE_END`). */
  tries: Int32Array
  /** Every `Look` that occurs, as a mask. */
  looks: number
  /** The code points of `\w` as inclusive pairs. Empty unless a Unicode word boundary occurs. */
  wordRanges: Int32Array
}

export const Op = {
  /** Consume one path through the trie at the first operand, then go to the second. */
  step: 0,
  /** Go to both operands, preferring the first. */
  split: 1,
  /** Go to the second operand if the `Look` in the first holds. */
  look: 2,
  match: 3,
  /** Note the position in the slot that the first operand names, then go to the second. Only `groups.ts` meets it. */
  mark: 4,
} as const

export const TRIE_END = -1
export const LINE_FEED = 0x0a
export const CARRIAGE_RETURN = 0x0d
