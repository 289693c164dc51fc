// Turns text in any script into words, and words into the terms that the index stores.
import { stem } from 'porter2'
import { TRADITIONAL } from '../vocabulary/glossary.js'

/** Scripts written without spaces, and Korean, whose particles stick to the word. They are indexed as letter pairs. */
const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}'
const RUN = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu')
const ASCII_RUN = /[A-Za-z0-9]+/g
const HUMP = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u
const NON_ASCII = /[^\x00-\x7f]/

/** Russian and Greek inflect at the end, so a word's start serves as its stem. */
const INFLECTED = /^[\p{sc=Cyrillic}\p{sc=Greek}]/u
const INFLECTED_ENDING = /(?<=.{3})(?:ами|ями|ов|ев|ах|ях|ам|ом|ть|[аеиийоуыьюя]+|[αεηιοω]+[ςν]?)$/u
const INFLECTED_STEM_LENGTH = 6

/** Words that say nothing about what a tool does: grammar, and the courtesies of a request. */
const STOP_WORDS = `
a about after again also am an and any anything are as at be because been being both but by can could d did do does
doing don during each either else etc for from further had has have having he hello her here hers hey hi him his how
however i if in into is it its itself just kindly let like ll m may maybe me might mine must my myself need needs no
nor not of ok okay on once only onto or other our ours please pls re really s shall she should so some something
such t tell than thank thanks that the their theirs them then there these they this those through to too until upon
us ve very via want wanted wants was we were what whatever when where whether which while who whom whose why will
wish with would you your yours
`

export interface Word {
  /** In lower case, without accents. For an unspaced script, a whole run of it. */
  text: string
  kind: 'word' | 'unspaced' | 'compound'
}

let stopWords: Set<string> | undefined
let simplified: Map<string, string> | undefined

export function isStopWord(word: string): boolean {
  stopWords ??= new Set(STOP_WORDS.trim().split(/\s+/))
  return stopWords.has(word)
}

function simplify(run: string): string {
  simplified ??= new Map(TRADITIONAL.match(/\S\S/g)?.map((pair) => [pair.charAt(0), pair.charAt(1)]))
  return run.replace(/./g, (letter) => simplified?.get(letter) ?? letter)
}

function fold(word: string): string {
  const lower = word.toLowerCase()
  return NON_ASCII.test(lower) ? lower.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : lower
}

/** The words of `text`, in order. `GitHub` gives `git`, `hub` and then the compound `github`. */
export function wordsOf(text: string): Word[] {
  const words: Word[] = []
  const runs = NON_ASCII.test(text) ? text.normalize('NFKC').matchAll(RUN) : text.matchAll(ASCII_RUN)
  for (const [run, unspaced] of runs) {
    if (unspaced) {
      words.push({ text: simplify(run), kind: 'unspaced' })
      continue
    }
    const parts = /^.[a-z0-9]*$/.test(run) ? [run] : run.split(HUMP)
    for (const part of parts) words.push({ text: fold(part), kind: 'word' })
    if (parts.length > 1) words.push({ text: fold(run), kind: 'compound' })
  }
  return words
}

export function stemOf(word: string): string {
  if (!NON_ASCII.test(word)) return stem(word)
  return INFLECTED.test(word) ? word.replace(INFLECTED_ENDING, '').slice(0, INFLECTED_STEM_LENGTH) : word
}

/** The term for two words that follow each other. */
export function phraseOf(firstStem: string, secondStem: string): string {
  return `${firstStem} ${secondStem}`
}

/** The term for an entry of the vocabulary, such as `folders` or `pull_request`. */
export function termOf(entry: string): string {
  return entry.split('_').map(stemOf).join(' ')
}

/** Every pair of neighbouring letters, or the letter if there is only one. */
export function letterPairs(run: string): string[] {
  const letters = [...run]
  return letters.length === 1 ? letters : letters.slice(1).map((letter, at) => letters[at] + letter)
}
