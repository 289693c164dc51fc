/** Decides whether a command runs in another form. Policy must have judged the original before this is asked. */

import { invocationsOf, optsOut, runs } from '../base/command.js'
import { PREFIX } from '../base/marks.js'
import type { RewriteSettings } from '../config/sections/rewrite.js'
import { type GuardContext, guard } from './guard.js'
import { Refusal, readScript, type Step } from './script.js'
import { ruleFor } from './table.js'

export interface Rewrite {
  source: 'table' | 'rtk'
  command: string
  /** What the change does. */
  effect: string
  /** Whether the original may run after this has failed. */
  readOnly: boolean
}

export interface Plan {
  rewrite?: Rewrite
  /** Why there is no rewrite, or why an earlier proposal was passed over. */
  reasons: string[]
}

export interface PlanOptions extends GuardContext {
  settings: RewriteSettings
  /** Asks rtk. It resolves with nothing if rtk has no proposal. */
  askRtk?: ((command: string) => Promise<string | undefined>) | undefined
}

type Proposal = Omit<Rewrite, 'readOnly'>

function fromTable(command: string, steps: Step[]): Proposal | undefined {
  const matches = steps.flatMap((step) => {
    const rule = ruleFor(step)
    return rule ? [{ step, rule }] : []
  })
  // If every match feeds a pipe, the guard gets one all the same, so that it says why not.
  const seen = matches.filter(({ step }) => !step.piped)
  const chosen = seen.length > 0 ? seen : matches
  if (chosen.length === 0) return undefined
  const rewritten = chosen.reduceRight((text, { step, rule }) => {
    const { end } = step.words[0]!
    return `${text.slice(0, end)} ${rule.flags.join(' ')}${text.slice(end)}`
  }, command)
  return { source: 'table', command: rewritten, effect: [...new Set(chosen.map(({ rule }) => rule.effect))].join('; ') }
}

function stepsToRewrite(command: string, { settings, needsApproval }: PlanOptions): Step[] {
  if (needsApproval) throw new Refusal('the call needs approval')
  const invocations = invocationsOf(command)
  if (optsOut(invocations, 'rewrite')) throw new Refusal('the command sets WINNOW_DISABLE')
  const excluded = settings.exclude.find((entry) => runs(invocations, entry))
  if (excluded) throw new Refusal(`rewrite.exclude lists "${excluded}"`)
  return readScript(command)
}

export async function planRewrite(command: string, options: PlanOptions): Promise<Plan> {
  let steps: Step[]
  try {
    steps = stepsToRewrite(command, options)
  } catch (error) {
    if (error instanceof Refusal) return { reasons: [error.message] }
    throw error
  }
  const reasons: string[] = []
  const offered = optsOut(invocationsOf(command), 'rtk') ? undefined : await options.askRtk?.(command)
  const fromRtk: Proposal[] = offered ? [{ source: 'rtk', command: offered, effect: 'rtk filters the output' }] : []
  for (const proposal of fromRtk.concat(fromTable(command, steps) ?? [])) {
    const verdict = guard(command, proposal.command, options)
    if (verdict.ok) return { rewrite: { ...proposal, readOnly: verdict.readOnly }, reasons }
    const origin = proposal.source === 'rtk' ? "rtk's proposal " : ''
    reasons.push(`the guard refuses ${origin}${JSON.stringify(proposal.command.slice(0, 200))}: ${verdict.reason}`)
  }
  return { reasons: reasons.length > 0 ? reasons : ['no listed flag applies to it'] }
}

export interface Attempt {
  exitCode: number | null
  stdout: string
  stderr: string
}

const COMPLAINT = /^(?:usage:|.*\b(?:unknown|unrecognized|invalid|illegal) (?:option|switch)|.*\brtk: )/im

/**
 * Whether the original should run after all. A failure may be the rewritten form's own, and in a chain a later command
 * can hide its exit code. A silent 1, as from `grep`, is an answer.
 */
export function shouldFallBack({ readOnly, source, command }: Rewrite, attempt: Attempt): boolean {
  const { exitCode, stdout, stderr } = attempt
  if (!readOnly || exitCode === null) return false
  if (exitCode !== 0) return source === 'table' || exitCode > 1 || stderr !== ''
  return COMPLAINT.test(command.includes('2>&1') ? `${stdout}\n${stderr}` : stderr)
}

const oneLine = (command: string): string => command.trim().replaceAll('\n', '\\n')

/** The first line of a rewritten command's result. */
export function ranLine({ command }: Rewrite): string {
  return `${PREFIX} ran: ${oneLine(command)}\n`
}

/** The first line of the original's result, after the rewritten form has failed. */
export function fellBackLine(original: string): string {
  return `${PREFIX} fell back: ${oneLine(original)}\n`
}
