/** `condense` for one user, host and conversation: with their filters, under its size cap, without what it has seen. */
import { compileFilters, type FilterRules } from './filters/index.js'
import { type CondenseInput, condenseWith, type Limits, type Options, type Outcome } from './index.js'
import { compareRuns, type LastRun } from './repeat/index.js'

export interface Tailoring extends Limits {
  filters: FilterRules[]
  maxBytes?: number | undefined
  /** The same command's last output, and its results that the reader can still see. */
  earlier?: { output: string | Uint8Array; visible: string[] } | undefined
}

/** Nothing if the last run was left whole, or was too large for each of its lines to be looked at. */
function lastRunOf(input: CondenseInput, { earlier, ...tailoring }: Tailoring): LastRun | undefined {
  if (!earlier) return undefined
  let last: LastRun | undefined
  const revise: Options['revise'] = (lines, count) => {
    if (lines.length === count) last = { lines, visible: earlier.visible }
  }
  condenseWith({ ...input, output: earlier.output }, { ...optionsFor(input, tailoring), asNoise: true, revise })
  return last
}

function optionsFor(input: CondenseInput, tailoring: Tailoring): Options {
  const { filters, maxBytes, answerTokens, noiseTokens } = tailoring
  const filter = compileFilters(filters)
  return {
    maxBytes,
    answerTokens,
    noiseTokens,
    // Whoever writes a filter for a command has said that its output is noise.
    asNoise: filters.length > 0,
    wanted: filters.length > 0 ? filter.keeps : undefined,
    prepare(lines, count, isNoise) {
      filter.apply(lines)
      const last = isNoise && lines.length === count ? lastRunOf(input, tailoring) : undefined
      if (!last) return []
      const summary = compareRuns(lines, last, input.exitCode)
      filter.apply(lines)
      return summary
    },
  }
}

export function condenseFor(input: CondenseInput, tailoring: Tailoring): Outcome {
  return condenseWith(input, optionsFor(input, tailoring))
}
