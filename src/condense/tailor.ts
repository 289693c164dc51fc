/** `condense` for one user and one host: with their filters and under its size cap. */
import { compileFilters, type FilterRules } from './filters/index.js'
import { fitLines } from './fit.js'
import { type Condensed, type CondenseInput, condense } from './index.js'

/** Room for the recall line. */
const FOOTER_BYTES = 100

export interface Tailoring {
  filters?: FilterRules[] | undefined
  maxBytes?: number | undefined
}

export function condenseFor(input: CondenseInput, { filters = [], maxBytes }: Tailoring): Condensed {
  const filter = compileFilters(filters)
  return condense(input, {
    wanted: filters.length > 0 ? filter.keeps : undefined,
    revise(lines, count) {
      if (filters.length > 0) filter.apply(lines)
      if (maxBytes !== undefined) fitLines(lines, count, maxBytes - FOOTER_BYTES)
    },
  })
}
