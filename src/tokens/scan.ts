// A BPE tokenizer first cuts text into words, numbers, marks and blanks, then splits the rare pieces further. So one
// pass makes the same cuts, counts a common piece as one token, and prices a rare one by its shape.
import { PRICE } from './prices.js'
import { isCommon } from './vocabulary.js'

const LOWER = 0
const UPPER = 1
const DIGIT = 2
const BLANK = 3
const BREAK = 4
const MARK = 5
const HAN = 6
const OTHER = 7

const NONE = -1
const TAB = 9
const SPACE = 32
const BLANKS_A_TOKEN = 80
/** One bit a letter, `a` being bit 1. */
const VOWELS = [...'aeiouy'].reduce((bits, letter) => bits | (1 << (letter.charCodeAt(0) & 31)), 0)

const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, code) => {
  if (code >= 97 && code <= 122) return LOWER
  if (code >= 65 && code <= 90) return UPPER
  if (code >= 48 && code <= 57) return DIGIT
  if (code === SPACE || code === TAB) return BLANK
  if (code === 10 || code === 13) return BREAK
  return code > 32 && code < 127 ? MARK : OTHER
})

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

/** The price of one character that is neither printable ASCII nor white space. */
function characterPrice(text: string, at: number, kind: number, previousKind: number): number {
  if (kind === OTHER) {
    const code = text.charCodeAt(at)
    return code >= 0x2000 && code < 0x2600 && code === text.charCodeAt(at - 1) ? PRICE.repeat : scriptPrice(code)
  }
  // Chinese has no spaces, so only the vocabulary can tell a common word from two rare characters.
  if (previousKind === HAN && isCommon(text, at - 1, at + 1)) return 0
  if (previousKind >= HAN) return PRICE.han
  return previousKind === BLANK ? PRICE.spaceBeforeHan : PRICE.hanStart
}

/** What a rare word costs beyond its first two letters. */
function lettersPrice(text: string, start: number, end: number): number {
  let price = 0
  for (let at = start + 2, consonants = 0; at < end; at++) {
    const code = text.charCodeAt(at)
    const previous = text.charCodeAt(at - 1)
    consonants = VOWELS & (1 << (code & 31)) ? 0 : consonants + 1
    if (code === previous && at - start > 8) price += PRICE.letterRepeat
    else if (code <= 90) price += PRICE.capital
    else if (previous <= 90) price += PRICE.afterCapitals
    else if (consonants > 1) price += PRICE.consonantCluster
    else price += at - start > 11 ? PRICE.lateLetter : PRICE.letter
  }
  return price
}

function rareMarksPrice(text: string, start: number, end: number): number {
  let price = PRICE.rareMarks
  for (let at = start + 2; at < end; at++) {
    price += text.charCodeAt(at) === text.charCodeAt(at - 1) ? PRICE.repeat : PRICE.mark
  }
  return price
}

/** The summed price of `text` from `start` up to `end`. */
export function priceOf(text: string, start: number, end: number): number {
  let total = 0
  let previousKind = BREAK
  /** The start of the piece before, if a word may form one token with it, as in `.length` and `toString`. */
  let lead = NONE
  for (let at = start; at < end; ) {
    const first = at
    const code = text.charCodeAt(at++)
    let kind = code < 128 ? ASCII_KINDS[code]! : code >= 0x3400 && code <= 0x9fff ? HAN : OTHER
    // A piece is a run of one kind, but capitals may go on in lower case.
    for (; kind < HAN && at < end; at++) {
      const next = text.charCodeAt(at)
      const nextKind = next < 128 ? ASCII_KINDS[next]! : OTHER
      if (nextKind !== kind && (kind !== UPPER || nextKind !== LOWER)) break
      kind = nextKind
    }
    const length = at - first
    let nextLead = NONE
    if (kind <= UPPER) {
      if (lead !== NONE && isCommon(text, lead, at)) total += PRICE.joinedWord
      else if (length === 1 || isCommon(text, first, at)) total += 1
      else if (previousKind === BLANK) total += PRICE.rareAfterBlank + lettersPrice(text, first, at)
      else if (previousKind === MARK && lead !== NONE) total += PRICE.rareAfterMark + lettersPrice(text, first, at)
      else total += PRICE.rareAfterOther + lettersPrice(text, first, at)
      nextLead = first
    } else if (kind === MARK) {
      total += length === 1 || isCommon(text, first, at) ? 1 : rareMarksPrice(text, first, at)
      // After a space, a mark joins the space.
      if (length === 1 && previousKind !== BLANK) nextLead = first
    } else if (kind === BLANK) {
      // The last blank goes with what follows. A space is then free, and a tab only before a few words.
      if (length > 1) total += PRICE.indent + Math.floor(length / BLANKS_A_TOKEN)
      if (text.charCodeAt(at - 1) === TAB) {
        total += PRICE.tab
        nextLead = at - 1
      }
    } else if (kind === DIGIT) {
      // Numbers are cut into threes, and a space cannot join them.
      total += Math.ceil(length / 3) + (previousKind === BLANK && lead === NONE ? 1 : 0)
    } else if (kind === BREAK) {
      total += (previousKind === MARK ? PRICE.breakAfterMark : 1) + (length - 1) * PRICE.repeat
    } else total += characterPrice(text, first, kind, previousKind)
    lead = nextLead
    previousKind = kind
  }
  return total
}
