/**
 * Brings condensed text under a host's size cap. Left to the host, the cut would be blind, and could take the failures
 * or the recall line with it.
 */
import type { Line } from './line.js'
import { render } from './render.js'

/** Lines at each end that outrank everything: they say what ran and how it ended. */
const EDGE_LINES = 3
/** Lines after a failure that count as its explanation. */
const EXPLANATION_LINES = 20

/** Most wanted first: the two ends, failures, what follows failures, then the rest from both ends inwards. */
function byWorth(kept: readonly Line[]): Line[] {
  let sinceFailure = Infinity
  const ranked = kept.map((line, index) => {
    sinceFailure = line.failure ? 0 : sinceFailure + 1
    const fromEdge = Math.min(index, kept.length - 1 - index)
    const tier = fromEdge < EDGE_LINES ? -1 : Math.min(sinceFailure, EXPLANATION_LINES + 1)
    return { line, tier, fromEdge }
  })
  return ranked.sort((a, b) => a.tier - b.tier || a.fromEdge - b.fromEdge).map(({ line }) => line)
}

/** Cuts the least wanted lines until the rest, with the markers of its gaps, takes at most `maxBytes`. */
export function fitLines(lines: Line[], count: number, maxBytes: number): void {
  const fits = (): boolean => {
    let room = maxBytes
    for (const text of render(lines, count)) room -= Buffer.byteLength(text) + 1
    return room >= 0
  }
  if (fits()) return

  const kept = lines.filter((line) => line.fate === 'keep')
  for (const line of kept) if (line.text.length > maxBytes / 4) line.fate = 'cut'
  const ranked = byWorth(kept.filter((line) => line.fate === 'keep'))
  const keepFirst = (wanted: number): void => {
    for (const [rank, line] of ranked.entries()) line.fate = rank < wanted ? 'keep' : 'cut'
  }
  keepFirst(EDGE_LINES * 2)
  if (!fits()) for (const line of lines) line.digest = undefined
  let [low, high] = [0, ranked.length]
  while (low < high) {
    const middle = Math.ceil((low + high) / 2)
    keepFirst(middle)
    if (fits()) low = middle
    else high = middle - 1
  }
  keepFirst(low)
}
