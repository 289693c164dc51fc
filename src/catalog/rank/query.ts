// Reads a query as a list of ideas. Each idea may be met by several terms, of which a tool scores only its best.
import type { Postings } from './postings.js'
import { synonymsOf, translate } from './thesaurus.js'
import { isStopWord, letterPairs, phraseOf, stemOf, termOf, type Word, wordsOf } from './words.js'

const WEIGHT = { synonym: 0.5, typo: 0.7, phrase: 0.3, joined: 0.8, otherTranslation: 0.8, number: 0.3, value: 0.5 }

/** The share of its weight that a word keeps if it probably says nothing about the tool. */
const ASIDE_SHARE = 0.35
/** A path up to its extension. Its folders and its name are the user's own words: `/home/music/notes` is no music. */
const PATH = /(?<=^|[\s'"`(])(?:[~.]{0,2}\/|[A-Za-z]:\\)[^\s.]+/g
/** Words for the thing that is sought, which would fit any tool. */
const ANY_TOOL = /^(?:tools?|platforms?|services?|utilit(?:y|ies)|capabilit(?:y|ies)|functionality|help|mcp)$/

/** A value in a request says what kind of thing the tool has to take. */
const VALUES: [RegExp, string[]][] = [
  [/\bhttps?:\/\/|\bwww\./i, ['url']],
  [/\b\d{4}[-/.]\d\d?[-/.]\d|\b\d\d?\/\d\d?\/\d|\d(?:st|nd|rd|th) of /i, ['date']],
  [/\b(?:jan|feb|march|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|il|e|y|ust|tember|ober|ember)? \d/i, ['date']],
  [/\b(?:tomorrow|yesterday|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b/i, ['date']],
  [/\b\d\d?:\d\d\b|\d ?[ap]m\b/i, ['time']],
  [/[$€£¥]\s?\d|\b(?:dollars?|euros?|yen|yuan|usd|eur|gbp)\b/i, ['currency', 'amount']],
  [/\w@[\w-]+\.[a-z]/i, ['email']],
  [/(?:^|\s)[~.]{0,2}\/[\w.-]+\/|\w\.(?:txt|md|json|ya?ml|csv|log|pdf|docx|xlsx|pptx)\b/i, ['file', 'path']],
]

/** Terms with their weights. The first is what the query said, if the others are only its synonyms. */
export type Idea = Map<string, number>

export interface Vocabulary {
  postings: Postings
  respell(word: string): string[]
}

function ideaOf(...groups: [terms: string[], weight: number][]): Idea {
  const idea: Idea = new Map()
  for (const [terms, weight] of groups) for (const term of terms) if (!idea.has(term)) idea.set(term, weight)
  return idea
}

function wordIdea(word: string, stem: string, { postings, respell }: Vocabulary): Idea {
  if (/^\d+$/.test(word)) return ideaOf([[stem], WEIGHT.number])
  const synonyms = synonymsOf(stem)
  const known = postings.terms.has(stem) || synonyms.length > 0
  return ideaOf([[stem], 1], [synonyms, WEIGHT.synonym], [known ? [] : respell(word).map(stemOf), WEIGHT.typo])
}

function unspacedIdeas(run: string): Idea[] {
  const translated = translate(run).map(([first = '', ...others]) =>
    ideaOf([[first], 1], [others, WEIGHT.otherTranslation], [synonymsOf(first), WEIGHT.synonym]),
  )
  return [...letterPairs(run).map((pair) => ideaOf([[pair], 1])), ...translated]
}

/** What two neighbours may mean together: a phrase (`pull request`), one word (`screen shot`) or another (`sign in`). */
function pairIdeas(words: Word[]): Idea[] {
  const plain = words.filter(({ kind }) => kind === 'word').map(({ text }) => ({ text, stem: stemOf(text) }))
  const telling = plain.filter(({ text }) => !isStopWord(text))
  const phrases = telling.slice(1).map(({ stem }, at) => ideaOf([[phraseOf(telling[at]!.stem, stem)], WEIGHT.phrase]))
  const idioms = plain.slice(1).map((second, at) => {
    const first = plain[at]!
    const joined = isStopWord(first.text) ? [] : [stemOf(first.text + second.text)]
    return ideaOf([joined, WEIGHT.joined], [synonymsOf(phraseOf(first.stem, second.stem)), WEIGHT.synonym])
  })
  return [...phrases, ...idioms]
}

export function ideasOf(query: string, vocabulary: Vocabulary): Idea[] {
  const words = wordsOf(query)
  const outsidePaths = wordsOf(query.replace(PATH, ' ')).map(({ text }) => text)
  const telling = new Set(outsidePaths.filter((text) => !ANY_TOOL.test(text)))
  const distinct = new Map(words.map((word) => [word.text, word]))
  const single = [...distinct.values()].flatMap(({ text, kind }) => {
    if (kind === 'unspaced') return unspacedIdeas(text)
    if (isStopWord(text)) return []
    const idea = wordIdea(text, stemOf(text), vocabulary)
    return [telling.has(text) ? idea : new Map([...idea].map(([term, weight]) => [term, weight * ASIDE_SHARE]))]
  })
  const values = VALUES.filter(([shape]) => shape.test(query)).map(([, kinds]) =>
    ideaOf([kinds.map(termOf), WEIGHT.value]),
  )
  // Saying a thing twice does not make it count twice.
  const byHead = new Map<string | undefined, Idea>()
  for (const idea of [...single, ...pairIdeas(words), ...values]) {
    const [head] = idea.keys()
    if (!byHead.has(head)) byHead.set(head, idea)
  }
  return [...byHead.values()]
}
