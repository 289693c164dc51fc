/** Users' own keep and drop rules. They overrule the recognisers, except that a reported failure is never dropped. */
import type { FilterSettings } from '../../config/sections/condense.js'
import { READ_LIMIT } from '../alarm.js'
import type { Line } from '../line.js'

/** In the queue for the budget, what a user keeps comes after the failures and before all else. */
const KEPT_RANK = 200

export type FilterRules = Pick<FilterSettings, 'keep' | 'drop'>

export interface LineFilter {
  keeps(text: string): boolean
  apply(lines: Line[]): void
}

/** Throws a `SyntaxError` that names the pattern if one is not a regular expression. */
export function compileFilters(filters: readonly FilterRules[]): LineFilter {
  const matcher = (sources: string[]): ((text: string) => boolean) => {
    const patterns = sources.map((source) =>
      source.startsWith('(?i)') ? new RegExp(source.slice(4), 'i') : new RegExp(source),
    )
    return (text) => patterns.some((pattern) => pattern.test(text.slice(0, READ_LIMIT)))
  }
  const keeps = matcher(filters.flatMap((filter) => filter.keep))
  const drops = matcher(filters.flatMap((filter) => filter.drop))
  return {
    keeps,
    apply(lines) {
      if (filters.length === 0) return
      for (const line of lines) {
        if (keeps(line.text)) Object.assign(line, { fate: 'keep', rank: Math.min(line.rank, KEPT_RANK) })
        else if (!line.failure && drops(line.text)) Object.assign(line, { fate: 'cut', digest: undefined })
      }
    },
  }
}
