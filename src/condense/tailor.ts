/** `condense` for one user, host and conversation: with their filters, under its size cap, without what it has seen. */
import { compileFilters, type FilterRules } from './filters/index.js'
import { fitLines } from './fit.js'
import { type Condensed, type CondenseInput, condense } from './index.js'
import type { Line } from './line.js'
import { compareRuns, type LastRun } from './repeat/index.js'

/** Room for the recall line. */
const FOOTER_BYTES = 100

export interface Tailoring {
  filters: FilterRules[]
  maxBytes?: number | undefined
  /** The same command's last output, and its results that the reader can still see. */
  earlier?: { output: string | Uint8Array; visible: string[] } | undefined
}

/** Nothing if the last run was left whole, or was too large for each of its lines to be looked at. */
function lastRunOf(input: CondenseInput, { filters, earlier }: Tailoring): LastRun | undefined {
  if (!earlier) return undefined
  let last: LastRun | undefined
  const revise = (lines: Line[], count: number): void => {
    compileFilters(filters).apply(lines)
    if (lines.length === count) last = { lines, visible: earlier.visible }
  }
  condense({ ...input, output: earlier.output }, { revise })
  return last
}

export function condenseFor(input: CondenseInput, tailoring: Tailoring): Condensed {
  const { filters, maxBytes = Infinity } = tailoring
  const filter = compileFilters(filters)
  let summary = ''
  const { text, id } = condense(input, {
    wanted: filters.length > 0 ? filter.keeps : undefined,
    revise(lines, count) {
      filter.apply(lines)
      const last = lines.length === count ? lastRunOf(input, tailoring) : undefined
      if (last) {
        summary = compareRuns(lines, last)
          .map((line) => `${line}\n`)
          .join('')
        filter.apply(lines)
      }
      if (maxBytes < Infinity) fitLines(lines, count, maxBytes - FOOTER_BYTES - Buffer.byteLength(summary))
    },
  })
  return id ? { text: summary + text, id } : { text }
}
