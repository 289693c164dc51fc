// The inverted index. BM25F's saturation does not depend on the query, so it is worked out here, once.
import type { CatalogTool } from '../types.js'
import { type ToolText, textOfTool } from './fields.js'
import { translate } from './thesaurus.js'
import { isStopWord, letterPairs, phraseOf, stemOf, wordsOf } from './words.js'

const K1 = 1.2

/** `b` is BM25's length normalisation. Only the fields that read as language have their word pairs indexed. */
const FIELDS: { key: keyof ToolText; weight: number; b: number; phrases: boolean }[] = [
  { key: 'name', weight: 3, b: 0.5, phrases: true },
  { key: 'server', weight: 2, b: 0.3, phrases: false },
  { key: 'description', weight: 1, b: 0.75, phrases: true },
  { key: 'parameters', weight: 1, b: 0.75, phrases: false },
  { key: 'parameterNotes', weight: 0.5, b: 0.75, phrases: false },
]

export interface Posting {
  /** Positions in the catalog, and for each, how strongly the tool has the term: from 0 towards 1. */
  tools: number[]
  strengths: number[]
  /** The tools that have the term in their own name. */
  named: number[]
}

export interface Postings {
  size: number
  terms: Map<string, Posting>
  /** Every word as it was written, with its stem. */
  stems: Map<string, string>
  /** For each tool, the summed rarity of the words in its name. */
  nameRarity: Float64Array
}

interface FieldTerms {
  terms: string[]
  phrases: string[]
}

function termsOf(text: string, stems: Map<string, string>): FieldTerms & { compounds: string[] } {
  const [terms, phrases, compounds]: [string[], string[], string[]] = [[], [], []]
  let previous: string | undefined
  for (const word of wordsOf(text)) {
    if (word.kind === 'unspaced') {
      // The translation lets an English query find a tool that is described in Chinese.
      terms.push(...letterPairs(word.text))
      compounds.push(...translate(word.text).flatMap((english) => english.slice(0, 2)))
      previous = undefined
    } else if (!isStopWord(word.text)) {
      const stem = stems.get(word.text) ?? stemOf(word.text)
      stems.set(word.text, stem)
      if (word.kind === 'compound') compounds.push(stem)
      else {
        terms.push(stem)
        if (previous) phrases.push(phraseOf(previous, stem))
        previous = stem
      }
    }
  }
  return { terms, phrases, compounds }
}

/** BM25's inverse document frequency. */
export function rarity(posting: Posting, size: number): number {
  return Math.log(1 + (size - posting.tools.length + 0.5) / (posting.tools.length + 0.5))
}

export function buildPostings(tools: readonly CatalogTool[]): Postings {
  const stems = new Map<string, string>()
  const documents = tools.map(textOfTool).map((text) => FIELDS.map(({ key }) => termsOf(text[key], stems)))
  const averages = FIELDS.map(
    (_, at) => documents.reduce((sum, fields) => sum + fields[at]!.terms.length, 0) / tools.length,
  )
  const terms = new Map<string, Posting>()

  documents.forEach((fields, position) => {
    const frequencies = new Map<string, number>()
    FIELDS.forEach(({ weight, b, phrases }, at) => {
      const field = fields[at]!
      const share = weight / (1 - b + (b * field.terms.length) / (averages[at] || 1))
      for (const list of [field.terms, field.compounds, phrases ? field.phrases : []]) {
        for (const term of list) frequencies.set(term, (frequencies.get(term) ?? 0) + share)
      }
    })
    for (const [term, frequency] of frequencies) {
      const posting = terms.get(term) ?? { tools: [], strengths: [], named: [] }
      terms.set(term, posting)
      posting.tools.push(position)
      posting.strengths.push(frequency / (K1 + frequency))
    }
    for (const term of new Set(fields[0]!.terms)) terms.get(term)?.named.push(position)
  })

  const nameRarity = new Float64Array(tools.length)
  for (const posting of terms.values()) {
    for (const position of posting.named) nameRarity[position]! += rarity(posting, tools.length)
  }
  return { size: tools.length, terms, stems, nameRarity }
}
