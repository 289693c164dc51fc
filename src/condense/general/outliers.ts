import { groupBy } from '../collections.js'
import type { Line } from '../line.js'

/** Fewer values than this say too little about what is usual. */
const MIN_VALUES = 10
const MAX_PER_COLUMN = 8
/** A rare code that occurs no more often than this is shown each time. */
const FEW = 6
/** A column with no more values than this is a code, such as an HTTP status, and not a measurement. */
const MAX_CODES = 8

export interface Outlier {
  index: number
  /** At least 1. The further out or the rarer, the higher. */
  score: number
}

export interface Oddity {
  line: Line
  score: number
}

/** The values that do not belong with the others: a rare code, or a measurement far from all the rest. NaN is skipped. */
export function findOutliers(values: Float64Array): Outlier[] {
  const sorted = values.filter((value) => !Number.isNaN(value)).sort()
  if (sorted.length < MIN_VALUES || sorted.length < 0.8 * values.length || sorted[0] === sorted.at(-1)) return []
  const found = countDistinct(sorted) <= Math.min(MAX_CODES, sorted.length / 5) ? rareCodes(values) : []
  const far = farValues(values, sorted).filter(({ index }) => !found.some((code) => code.index === index))
  return found.concat(far).sort(byScore).slice(0, MAX_PER_COLUMN)
}

export function byScore(a: { score: number }, b: { score: number }): number {
  return b.score - a.score
}

function countDistinct(sorted: Float64Array): number {
  let count = 1
  for (let i = 1; i < sorted.length; i++) if (sorted[i] !== sorted[i - 1]) count++
  return count
}

/** Whole numbers that few rows have. A column of fractions is a measurement, in which a rare value means nothing. */
function rareCodes(values: Float64Array): Outlier[] {
  if (values.some((value) => value % 1 > 0)) return []
  return [...groupBy(values.keys(), (index) => values[index]!)]
    .filter(([value, indexes]) => !Number.isNaN(value) && indexes.length <= values.length / 10)
    .flatMap(([, indexes]) =>
      indexes
        .slice(0, indexes.length <= FEW ? FEW : 1)
        .map((index) => ({ index, score: values.length / indexes.length })),
    )
}

/** Values beyond the bulk by more than twice its width, and by a good part of their own size. */
function farValues(values: Float64Array, sorted: Float64Array): Outlier[] {
  const trim = Math.max(Math.min(3, Math.floor(sorted.length / 10)), Math.floor(sorted.length / 25))
  const low = sorted[trim]!
  const high = sorted[sorted.length - 1 - trim]!
  const fence = Math.max(2 * (high - low), high / 5)
  const found: Outlier[] = []
  for (let index = 0; index < values.length; index++) {
    const distance = Math.max(values[index]! - high, low - values[index]!)
    if (distance > fence) found.push({ index, score: distance / (fence || 1) + (fence ? 0 : 1) })
  }
  return found
}
