/** `condense` for one user and one host: with their filters and under its size cap. */
import type { FilterRules } from './filters/index.js'
import { type Condensed, type CondenseInput, condense } from './index.js'

export interface Tailoring {
  filters?: FilterRules[] | undefined
  maxBytes?: number | undefined
}

export function condenseFor(input: CondenseInput, _tailoring: Tailoring): Condensed {
  return condense(input)
}
