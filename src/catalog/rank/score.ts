import { type Postings, rarity } from './postings.js'
import type { Idea } from './query.js'

/** How much a tool gains when the query has every word of its name. It sets `list_issues` above `list_issue_types`. */
const NAME_BONUS = 0.3
/** A query with more ideas than this has a name's words by chance more often, so the bonus shrinks. */
const SHORT_QUERY = 12

export interface Scores {
  /** By position in the catalog. Zero where nothing matched. */
  scores: Float64Array
  /** The share of each tool's name that the query has, from 0 to 1, with rare words counting for more. */
  nameShares: Float64Array
}

function nameSharesOf(ideas: Idea[], { terms, size, nameRarity }: Postings): Float64Array {
  const weights = new Map<string, number>()
  for (const idea of ideas)
    for (const [term, weight] of idea) weights.set(term, Math.max(weight, weights.get(term) ?? 0))
  const shares = new Float64Array(size)
  for (const [term, weight] of weights) {
    const posting = terms.get(term)
    if (!posting) continue
    const gain = weight * rarity(posting, size)
    for (const position of posting.named) shares[position]! += gain / nameRarity[position]!
  }
  return shares
}

export function score(ideas: Idea[], postings: Postings): Scores {
  const { terms, size } = postings
  const scores = new Float64Array(size)
  const best = new Float64Array(size)
  const touched: number[] = []
  for (const idea of ideas) {
    // A rare synonym of a common word is no better evidence than the word itself.
    let ceiling: number | undefined
    for (const [term, weight] of idea) {
      const posting = terms.get(term)
      const own = posting ? rarity(posting, size) : Infinity
      ceiling ??= own
      if (!posting) continue
      const gain = weight * Math.min(own, ceiling)
      for (let at = 0; at < posting.tools.length; at++) {
        const position = posting.tools[at]!
        if (best[position] === 0) touched.push(position)
        best[position] = Math.max(best[position]!, gain * posting.strengths[at]!)
      }
    }
    for (const position of touched.splice(0)) {
      scores[position]! += best[position]!
      best[position] = 0
    }
  }
  const nameShares = nameSharesOf(ideas, postings)
  const bonus = NAME_BONUS * Math.min(1, SHORT_QUERY / ideas.length)
  for (let position = 0; position < size; position++) scores[position]! *= 1 + bonus * nameShares[position]! ** 2
  return { scores, nameShares }
}

/** The positions of the `count` highest scores above zero, best first. Ties keep the catalog's order. */
export function bestPositions(scores: Float64Array, count: number): number[] {
  const matched = scores.filter((value) => value > 0).sort()
  const floor = matched[Math.max(0, matched.length - count)] ?? Infinity
  const positions: number[] = []
  for (let position = 0; position < scores.length; position++) if (scores[position]! >= floor) positions.push(position)
  return positions.sort((a, b) => scores[b]! - scores[a]!).slice(0, count)
}
