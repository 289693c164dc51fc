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

/** The summed price of `text` from `start` up to `end`. */
export function priceOf(text: string, start: number, end: number): number {
  let total = 0
  let previous = 0
  let previousKind = BREAK
  /** The length so far of the current word, or run of one kind. */
  let run = 0
  let consonants = 0
  let glued = false
  for (let index = start; index < end; index++) {
    const code = text.charCodeAt(index)
    const kind = kindOf(code)
    let continues = kind === previousKind
    if (kind > UPPER) total += nonLetterPrice(code, kind, previous, previousKind, run)
    else {
      continues = previousKind === UPPER || (continues && kind === LOWER)
      consonants = VOWELS & (1 << (code & 31)) ? 0 : continues ? consonants + 1 : 1
      if (continues) total += letterPrice(code, previous, run, consonants) ?? (glued && run > 2 ? PRICE.gluedLetter : 0)
      else {
        glued = previousKind !== SPACE && previousKind !== LOWER
        total += wordPrice(previousKind, previous, run)
      }
    }
    run = continues ? run + 1 : 1
    previous = code
    previousKind = kind
  }
  return total
}
