/** What Winnow would do with a command, for `winnow explain` and `/winnow explain`. */
import { invocationsOf, runs } from '../base/command.js'
import { MIN_BYTES } from '../condense/index.js'
import { purposeOf } from '../condense/purpose/index.js'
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
  const purpose = purposeOf(command, '')
  if (purpose === 'exact')
    return {
      applied: false,
      filters: [],
      reason: 'a file that is read stays exact, as does a format for programs; a log does not',
    }
  const whole = `whole up to ${settings.answerTokens} tokens`
  const cut = `cut to at most about ${settings.noiseTokens} tokens`
  const reasons = {
    answer: `it is an answer: ${whole}, and past that its start and what stands out`,
    log: `it is a log that was asked for: ${whole}, and past that ${cut}`,
    unknown: `it is an answer, ${whole}, unless it reads as a build or a test run, which is ${cut}`,
    tailored: `it is bounded or scripted to show just this: ${whole}`,
    task: `it is an answer, ${whole}, unless the task fails or builds something, which is ${cut}`,
    noise: `it is noise: from ${MIN_BYTES / 1024} KB on, ${cut}`,
  }
  const filters = Object.entries(settings.filters).filter(([, filter]) => runs(invocations, filter.command))
  const reason = `${reasons[filters.length > 0 ? 'noise' : purpose]}; recall keeps the original`
  return { applied: true, filters: filters.map(([name]) => name), reason }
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
