// Zero-width assertions. Which of them hold at a position depends only on the `Side` to its left and to its right.
import { CARRIAGE_RETURN, LINE_FEED } from './program.js'

/** One bit each, under the names that Rust's syntax tree uses. */
export const Look = {
  StartLF: 1 << 0,
  EndLF: 1 << 1,
  StartCRLF: 1 << 2,
  EndCRLF: 1 << 3,
  WordAscii: 1 << 4,
  WordAsciiNegate: 1 << 5,
  WordStartAscii: 1 << 6,
  WordEndAscii: 1 << 7,
  WordStartHalfAscii: 1 << 8,
  WordEndHalfAscii: 1 << 9,
  WordUnicode: 1 << 10,
  WordUnicodeNegate: 1 << 11,
  WordStartUnicode: 1 << 12,
  WordEndUnicode: 1 << 13,
  WordStartHalfUnicode: 1 << 14,
  WordEndHalfUnicode: 1 << 15,
  /** `\A` and `\z`. Where lines are matched one by one, they are replaced by `^` and `$`. */
  Start: 1 << 16,
  End: 1 << 17,
} as const

/** Each Unicode word assertion lies this many bits above its ASCII twin. */
const UNICODE_SHIFT = 6
export const UNICODE_LOOKS = 0b111111 * Look.WordUnicode
export const CRLF_LOOKS = Look.StartCRLF | Look.EndCRLF
export const ANCHOR_LOOKS = CRLF_LOOKS | Look.StartLF | Look.EndLF | Look.Start | Look.End

export const Side = {
  /** The start of a line, or the end of a text that has no last line feed. */
  edge: 0,
  lineFeed: 1,
  carriageReturn: 2,
  asciiWord: 3,
  unicodeWord: 4,
  other: 5,
  /** Invalid UTF-8, or the middle of a character. */
  invalid: 6,
} as const
export const SIDE_COUNT = 7

/** The mask of the assertions that hold between two sides. */
export function looksBetween(before: number, after: number): number {
  let unicode = wordLooks(isWord(before), isWord(after))
  if (before === Side.invalid) unicode &= ~(Look.WordAsciiNegate | Look.WordStartHalfAscii)
  if (after === Side.invalid) unicode &= ~(Look.WordAsciiNegate | Look.WordEndHalfAscii)
  let looks = (unicode << UNICODE_SHIFT) | wordLooks(before === Side.asciiWord, after === Side.asciiWord)
  const insideCrlf = before === Side.carriageReturn && after === Side.lineFeed
  if (before === Side.edge) looks |= Look.StartLF
  if (after === Side.edge || after === Side.lineFeed) looks |= Look.EndLF
  if (!insideCrlf && (looks & Look.StartLF || before === Side.carriageReturn)) looks |= Look.StartCRLF
  if (!insideCrlf && (looks & Look.EndLF || after === Side.carriageReturn)) looks |= Look.EndCRLF
  return looks
}

/** The mask of the assertions that hold at a position in `text`, which is all that they may look at. */
export function looksAt(text: Uint8Array, at: number, wordRanges: Int32Array): number {
  const ends = (at === 0 ? Look.Start : 0) | (at === text.length ? Look.End : 0)
  return ends | looksBetween(sideBefore(text, 0, at, wordRanges), sideAfter(text, at, text.length, wordRanges))
}

const isWord = (side: number): boolean => side === Side.asciiWord || side === Side.unicodeWord

function wordLooks(before: boolean, after: boolean): number {
  const halves = (before ? 0 : Look.WordStartHalfAscii) | (after ? 0 : Look.WordEndHalfAscii)
  if (before === after) return halves | Look.WordAsciiNegate
  return halves | Look.WordAscii | (after ? Look.WordStartAscii : Look.WordEndAscii)
}

/** The side that one byte makes, as far as ASCII can tell. */
export function sideOfByte(byte: number): number {
  if (byte === LINE_FEED) return Side.lineFeed
  if (byte === CARRIAGE_RETURN) return Side.carriageReturn
  const lower = byte | 0x20
  const word = (lower >= 0x61 && lower <= 0x7a) || (byte >= 0x30 && byte <= 0x39) || byte === 0x5f
  return word ? Side.asciiWord : Side.other
}

/** What follows `at` in a text that stops at `end`. */
export function sideAfter(text: Uint8Array, at: number, end: number, wordRanges: Int32Array): number {
  if (at >= end) return Side.edge
  if (text[at]! < 0x80) return sideOfByte(text[at]!)
  const codePoint = decode(text, at, end)
  if (codePoint < 0) return Side.invalid
  return inRanges(codePoint, wordRanges) ? Side.unicodeWord : Side.other
}

/** What precedes `at` in a text that begins at `start`. */
export function sideBefore(text: Uint8Array, start: number, at: number, wordRanges: Int32Array): number {
  if (at <= start || text[at - 1] === LINE_FEED) return Side.edge
  let lead = at - 1
  while (lead > start && lead > at - 4 && isContinuation(text[lead]!) && text[lead - 1] !== LINE_FEED) lead--
  const side = sideAfter(text, lead, at, wordRanges)
  if (text[at - 1]! < 0x80) return side
  // Rust's regex looks through stray continuation bytes to the character before them, for Unicode assertions only.
  if (side === Side.asciiWord) return Side.unicodeWord
  return side === Side.carriageReturn ? Side.other : side
}

const isContinuation = (byte: number): boolean => (byte & 0xc0) === 0x80

/** The smallest code point that needs so many bytes of UTF-8. */
const SMALLEST_BY_LENGTH = [0, 0, 0x80, 0x800, 0x10000]

/** The non-ASCII code point at `at`, or -1 if the bytes there are not UTF-8. */
function decode(text: Uint8Array, at: number, end: number): number {
  const length = Math.clz32(~(text[at]! << 24))
  if (length < 2 || length > 4 || at + length > end) return -1
  let codePoint = text[at]! & (0x7f >> length)
  for (let i = at + 1; i < at + length; i++) {
    if (!isContinuation(text[i]!)) return -1
    codePoint = (codePoint << 6) | (text[i]! & 0x3f)
  }
  const surrogate = codePoint >= 0xd800 && codePoint <= 0xdfff
  return surrogate || codePoint < SMALLEST_BY_LENGTH[length]! || codePoint > 0x10ffff ? -1 : codePoint
}

function inRanges(codePoint: number, pairs: Int32Array): boolean {
  let low = 0
  let high = pairs.length >> 1
  while (low < high) {
    const middle = (low + high) >> 1
    if (codePoint < pairs[2 * middle]!) high = middle
    else if (codePoint > pairs[2 * middle + 1]!) low = middle + 1
    else return true
  }
  return false
}
