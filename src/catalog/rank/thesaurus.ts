// Reads the tables in ../vocabulary, on first use.
import { GLOSSARY } from '../vocabulary/glossary.js'
import { SYNONYMS } from '../vocabulary/synonyms.js'
import { termOf } from './words.js'

/** In characters. */
const LONGEST_CHINESE_WORD = 4

let synonyms: Map<string, Set<string>> | undefined
let glossary: Map<string, string[]> | undefined

function readSynonyms(): Map<string, Set<string>> {
  const table = new Map<string, Set<string>>()
  for (const line of SYNONYMS.trim().split('\n')) {
    const [from = [], to = from] = line.split(' > ').map((side) => side.split(' ').map(termOf))
    for (const term of from) table.set(term, new Set([...(table.get(term) ?? []), ...to]))
  }
  return table
}

function readGlossary(): Map<string, string[]> {
  const table = new Map<string, string[]>()
  for (const entry of GLOSSARY.trim().split(/\s+/)) {
    const [words = '', english = ''] = entry.split('=')
    for (const word of words.split(',')) table.set(word, english.split(',').filter(Boolean).map(termOf))
  }
  return table
}

export function synonymsOf(term: string): string[] {
  synonyms ??= readSynonyms()
  return [...(synonyms.get(term) ?? [])].filter((other) => other !== term)
}

/** For each Chinese word in `run` that the glossary knows, its English terms, likeliest first. The longest word wins. */
export function translate(run: string): string[][] {
  glossary ??= readGlossary()
  const translations: string[][] = []
  for (let at = 0; at < run.length; ) {
    let length = Math.min(LONGEST_CHINESE_WORD, run.length - at)
    while (length > 1 && !glossary.has(run.slice(at, at + length))) length--
    const english = glossary.get(run.slice(at, at + length))
    if (english?.length) translations.push(english)
    at += length
  }
  return translations
}
