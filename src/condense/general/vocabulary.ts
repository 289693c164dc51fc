/**
 * Finds the lines with new words, whatever their order. Free text, such as test names, breaks up into many small templates and
 * chance exceptions. Counting words over the whole output tells which of its lines really say something new.
 */
import type { Line } from '../line.js'
import type { Grid } from './grid.js'
import { findOutliers, type Oddity } from './outliers.js'

/** Times that a word must occur to be familiar. */
const FAMILIAR = 6
const MIN_LINES = 60
/** The largest share of the lines that can be called exceptions. */
const ODD_SHARE = 0.04
const LAST_FIELDS = 4

export interface Vocabulary {
  /** Lines made only of familiar words, when most lines are. */
  familiar: Set<Line>
  /** The few lines with more new words than the rest have, or with an outlying number near their end. */
  novel: Oddity[]
}

export function readVocabulary(grid: Grid): Vocabulary {
  const { lines } = grid
  if (lines.length < MIN_LINES) return { familiar: new Set(), novel: [] }
  const novelty = countNewWords(grid)
  const usual = novelty.toSorted()[Math.floor(lines.length * (1 - ODD_SHARE))]!
  const rare = lines.filter((_, row) => novelty[row]! > usual)
  const novel = usual <= 1 ? rare.map((line) => ({ line, score: lines.length / rare.length })) : []
  const familiar = lines.filter((_, row) => novelty[row] === 0)
  if (familiar.length < lines.length / 2) return { familiar: new Set(), novel }
  return { familiar: new Set(familiar), novel: novel.concat(trailingOutliers(grid)) }
}

function countNewWords(grid: Grid): Uint8Array {
  const counts = new Map<number, number>()
  for (let row = 0; row < grid.lines.length; row++) {
    for (let position = grid.width(row) - 1; position >= 0; position--) {
      const hash = grid.hash(row, position)
      counts.set(hash, (counts.get(hash) ?? 0) + 1)
    }
  }
  const novelty = new Uint8Array(grid.lines.length)
  for (let row = 0; row < grid.lines.length; row++) {
    for (let position = grid.width(row) - 1; position >= 0; position--) {
      if (counts.get(grid.hash(row, position))! < FAMILIAR) novelty[row]!++
    }
  }
  return novelty
}

/** After free text, a column has a fixed place only when counted from the end. */
function trailingOutliers(grid: Grid): Oddity[] {
  return Array.from({ length: LAST_FIELDS }).flatMap((_, back) => {
    const values = new Float64Array(grid.lines.length)
    for (let row = 0; row < values.length; row++) values[row] = grid.value(row, grid.width(row) - 1 - back)
    return findOutliers(values)
      .slice(0, 2)
      .map(({ index, score }) => ({ line: grid.lines[index]!, score }))
  })
}
