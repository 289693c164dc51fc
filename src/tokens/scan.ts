// A BPE tokenizer first splits text where the kind of character changes, then splits rare words further. So one pass
// prices each character by its kind and by what precedes it, with no vocabulary but a short list for Chinese.
import { HAN_PAIRS } from './han-pairs.js'
import { PRICE } from './prices.js'

const LOWER = 0
const UPPER = 1
const DIGIT = 2
const SPACE = 3
const BREAK = 4
const MARK = 5
const HAN = 6
const OTHER = 7

/** One bit a letter, `a` being bit 1. */
const letterBits = (letters: string): number =>
  [...letters].reduce((bits, letter) => bits | (1 << (letter.charCodeAt(0) & 31)), 0)
const VOWELS = letterBits('aeiouy')
const RARE_LETTERS = letterBits('jkqvxz')

const pairKey = (first: number, second: number): number => (first << 16) | second
let hanPairs: Set<number> | undefined

/** Chinese has no spaces, so only a list can tell a common word from two rare characters. */
function isHanPair(first: number, second: number): boolean {
  hanPairs ??= new Set(HAN_PAIRS.match(/../g)!.map((pair) => pairKey(pair.charCodeAt(0), pair.charCodeAt(1))))
  return hanPairs.has(pairKey(first, second))
}

function kindOf(code: number): number {
  if (code >= 97) {
    if (code <= 122) return LOWER
    if (code <= 126) return MARK
    return code >= 0x3400 && code <= 0x9fff ? HAN : OTHER
  }
  if (code >= 65) return code <= 90 ? UPPER : MARK
  if (code > 32) return code >= 48 && code <= 57 ? DIGIT : MARK
  if (code === 32 || code === 9) return SPACE
  return code === 10 || code === 13 ? BREAK : OTHER
}

function scriptPrice(code: number): number {
  if (code < 0xa0) return PRICE.control
  if (code < 0x370 || (code >= 0x1e00 && code < 0x1f00)) return PRICE.accent
  if (code >= 0x400 && code < 0x530) return PRICE.cyrillic
  if (code < 0x2000) return PRICE.otherScript
  if ((code >= 0x2010 && code < 0x2028) || (code >= 0x3000 && code < 0x3040)) return PRICE.wideMark
  if (code >= 0xff00 && code < 0xff60) return PRICE.wideMark
  if (code >= 0x3040 && code < 0x3100) return PRICE.kana
  if (code >= 0xac00 && code < 0xd800) return PRICE.hangul
  return code >= 0xd800 && code < 0xe000 ? PRICE.surrogate : PRICE.symbol
}

/** The price of a word's first letter. `run` is the length of the run that it follows. */
function wordPrice(previousKind: number, previous: number, run: number): number {
  if (previousKind === SPACE) return PRICE.wordAfterSpace
  if (previousKind === LOWER) return run < 3 ? PRICE.earlyHump : PRICE.camelHump
  if (previousKind !== MARK || run > 1) return PRICE.wordAfterOther
  // A lone mark joins the word that follows it, most often if it is `.` or `_`.
  return previous === 46 || previous === 95 ? PRICE.wordAfterMark : PRICE.wordAfterPathMark
}

/** The price of a letter that continues a word of `run` letters, unless it depends on how the word began. */
function letterPrice(code: number, previous: number, run: number, consonants: number): number | undefined {
  if (code === previous && run > 8) return PRICE.letterRepeat
  if (consonants > 2) return PRICE.consonantCluster
  if (RARE_LETTERS & (1 << (code & 31))) return PRICE.rareLetter
  if (code <= 90) return PRICE.capitalRun
  return run > 11 ? PRICE.lateLetter : undefined
}

/** The price of anything but an ASCII letter. `run` is the length of the run that it follows or continues. */
function nonLetterPrice(code: number, kind: number, previous: number, previousKind: number, run: number): number {
  const continues = kind === previousKind
  switch (kind) {
    case SPACE:
      if (!continues) return PRICE.free
      return run === 1 ? PRICE.indent : PRICE.repeat
    case MARK:
      if (!continues) return PRICE.markStart
      if (code === previous) return PRICE.repeat
      return run > 3 ? PRICE.longMarkRun : PRICE.free
    case DIGIT:
      if (previousKind === SPACE) return PRICE.spaceBeforeDigit
      return !continues || run % 3 === 0 ? PRICE.digitGroup : PRICE.free
    case BREAK:
      if (continues) return PRICE.repeat
      return previousKind === MARK ? PRICE.free : PRICE.lineBreak
    case HAN:
      if (continues && isHanPair(previous, code)) return PRICE.free
      if (previousKind >= HAN) return PRICE.han
      return previousKind === SPACE ? PRICE.spaceBeforeHan : PRICE.hanStart
    default:
      return code === previous && code >= 0x2000 && code < 0x2600 ? PRICE.repeat : scriptPrice(code)
  }
}

/**
 * All that a price depends on besides the character and the one before it, in 7 bits: the length of the current word or
 * run of one kind, the consonants that end it, and whether the word is glued to what precedes it.
 */
function stateOf(run: number, consonants: number, glued: boolean): number {
  // No price tells runs past 12 apart, except that digits go in threes.
  return (run > 14 ? run - 3 : run) | (Math.min(consonants, 3) << 4) | (glued ? 64 : 0)
}

const STATES = 128
const CLASSES = 16
/** ASCII characters that are always priced alike share a class. */
const CLASS_OF = Uint8Array.from({ length: 128 }, (_, code) => {
  const [kind, bit] = [kindOf(code), 1 << (code & 31)]
  if (kind > UPPER) return code === 46 || code === 95 ? 8 : kind
  return VOWELS & bit ? kind : kind + (RARE_LETTERS & bit ? 9 : 11)
})
/** The price and the next state, by state and the classes of two characters. They are filled as cases come up. */
const prices = new Float64Array(STATES * CLASSES * CLASSES * 2)
const nextStates = new Uint8Array(prices.length)
/** The slot for a case with a character outside ASCII, which is filled anew each time. No class is this high. */
const SCRATCH = prices.length - 1

function fill(slot: number, state: number, previous: number, code: number): void {
  const [kind, previousKind, run] = [kindOf(code), kindOf(previous), state & 15]
  let [consonants, glued, continues] = [(state >> 4) & 3, state >= 64, kind === previousKind]
  if (kind > UPPER) prices[slot] = nonLetterPrice(code, kind, previous, previousKind, run)
  else {
    continues = previousKind === UPPER || (continues && kind === LOWER)
    consonants = VOWELS & (1 << (code & 31)) ? 0 : continues ? consonants + 1 : 1
    if (!continues) glued = previousKind !== SPACE && previousKind !== LOWER
    prices[slot] = continues
      ? (letterPrice(code, previous, run, consonants) ?? (glued && run > 2 ? PRICE.gluedLetter : 0))
      : wordPrice(previousKind, previous, run)
  }
  nextStates[slot] = stateOf(continues ? run + 1 : 1, consonants, glued)
}

/** The summed price of `text` from `start` up to `end`. The tables make it several times faster than `fill` alone. */
export function priceOf(text: string, start: number, end: number): number {
  let total = 0
  let state = 0
  let previous = 10
  for (let index = start; index < end; index++) {
    const code = text.charCodeAt(index)
    let slot = SCRATCH
    if ((code | previous) < 128) {
      slot = (((CLASS_OF[previous]! * CLASSES + CLASS_OF[code]!) * 2 + (code === previous ? 1 : 0)) << 7) | state
    }
    if (slot === SCRATCH || nextStates[slot] === 0) fill(slot, state, previous, code)
    total += prices[slot]!
    state = nextStates[slot]!
    previous = code
  }
  return total
}
