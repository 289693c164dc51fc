/** What Winnow would do with a command, for `winnow explain` and `/winnow explain`. */
import { invocationsOf, runs } from '../base/command.js'
import { mustStayExact } from '../condense/exact.js'
import { MIN_BYTES } from '../condense/index.js'
import { planFor } from '../conversation/rewrite-plan.js'
import { rtkAnswers } from '../conversation/rtk.js'
import type { Runtime } from '../conversation/runtime.js'
import { commandExemption } from '../conversation/shorten/exempt.js'

export interface Explanation {
  command: string
  /** What DSH would run. Every other host runs `command`. */
  runs: string
  rewrite: { applied: boolean; source?: 'table' | 'rtk'; fallsBack: boolean; reasons: string[] }
  condense: { applied: boolean; filters: string[]; reason: string }
}

function condensing(runtime: Runtime, command: string): Explanation['condense'] {
  const settings = runtime.settings().condense
  const invocations = invocationsOf(command)
  const exemption = runtime.enabled('condense')
    ? commandExemption(invocations, settings)
    : 'the condense feature is off'
  if (exemption) return { applied: false, filters: [], reason: exemption }
  if (mustStayExact(command, '')) {
    return {
      applied: false,
      filters: [],
      reason: 'a file that is read and a machine format stay exact; a log does not',
    }
  }
  const filters = Object.entries(settings.filters).filter(([, filter]) => runs(invocations, filter.command))
  return {
    applied: true,
    filters: filters.map(([name]) => name),
    reason: `from ${MIN_BYTES / 1024} KB on, unless it is a source file or a machine format; recall keeps the original`,
  }
}

/** Never runs `command`. */
export async function explain(runtime: Runtime, command: string): Promise<Explanation> {
  const { rewrite, reasons } = await planFor(runtime, command)
  if (runtime.enabled('rtk') && rewrite?.source !== 'rtk' && !(await rtkAnswers(runtime.env))) {
    reasons.push('rtk is switched on, but is not on PATH or does not answer')
  }
  return {
    command,
    runs: rewrite?.command ?? command,
    rewrite: {
      applied: rewrite !== undefined,
      source: rewrite?.source,
      fallsBack: rewrite?.readOnly ?? false,
      reasons: rewrite ? [rewrite.effect, ...reasons] : reasons,
    },
    condense: condensing(runtime, command),
  }
}

/** The first line is the summary. */
export function formatExplanation({ runs: command, rewrite, condense }: Explanation): string {
  const fallback = rewrite.fallsBack
    ? 'if that form fails, the original runs instead'
    : 'it may change something, so it is never run a second time'
  const conditions = rewrite.applied ? [fallback, 'only in DSH, and never for a call that needs approval'] : []
  return [
    rewrite.applied ? `Rewritten to: ${command}` : `Runs as written: ${command}`,
    ...[...rewrite.reasons, ...conditions].map((reason) => `  - ${reason}`),
    condense.applied ? 'Its output is condensed' : 'Its output is left alone',
    `  - ${condense.reason}`,
    ...condense.filters.map((name) => `  - your filter "${name}" applies`),
  ].join('\n')
}
