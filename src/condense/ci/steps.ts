/** Finds the steps of a CI job that failed, so that its set-up and its clean-up take no room from them. */
import { cutRoutine, isBlank, keep, type Line } from '../line.js'
import { endsFailedStep } from './marks.js'

const GROUP_RUN = /##\[group\]Run /
const START = /^(?:##\[section\]Starting: |\[Pipeline\] (?:sh|bat|powershell)$|Current runner version: )/
const CLEAN_UP =
  /^(?:Post job cleanup|Cleaning up (?:orphan processes|project directory|file based)|Running after_script|Uploading artifacts for )/
/** Travis ends each step of a job's script so. */
const EXITED = /^The command "(.*?)(?:" (?:failed and )?exited with \d+.*)?$/
const VERDICT = /^(?:Done\. Your build exited with |Your build has been stopped|Finished: [A-Z]+$)/
/** A failed step with fewer lines than this only passes on the verdict of an earlier one. */
const FEW_LINES = 3
const MAX_STEPS_BACK = 3
/** With more failed steps than this, as in a large matrix, the later ones are taken to repeat the earlier. */
const MAX_STEPS = 20
const MAX_SCRIPT_LINES = 4
const MAX_PREAMBLE_LINES = 300

/** Where each step starts. Other programs echo commands behind a `$` too, so that counts only without better marks. */
function startsOf(lines: Line[]): number[] {
  const isTimed = (at: number): boolean => [at - 1, at].some((near) => lines[near]?.raw.includes('travis_time:start'))
  const hasGroups = lines.some(({ raw, text }) => GROUP_RUN.test(raw) || START.test(text))
  const hasTimes = lines.some(({ raw }) => raw.includes('travis_time:start'))
  const starts = [...lines.keys()].filter((at) => {
    const { raw, text } = lines[at]!
    if (GROUP_RUN.test(raw) || START.test(text) || CLEAN_UP.test(text)) return true
    if (/^(?:\[0K)?\$ /.test(text)) return hasTimes ? isTimed(at) : !hasGroups && !isInner(lines, at)
    return / exited with \d+\.$/.test(lines[at - 1]?.text ?? '') && EXITED.test(lines[at - 1]!.text)
  })
  return starts[0] === 0 ? starts : [0, ...starts]
}

/** Whether the command at `at` was echoed by a package manager, on the line after its banner. */
function isInner(lines: Line[], at: number): boolean {
  return /^(?:yarn \w+ v\d|\$ (?:bun|yarn) )/.test(lines[at - 1]?.text ?? '')
}

/** Cuts the shell and the environment that GitHub lists before a step's output, and all but the start of its script. */
function cutPreamble(step: Line[]): void {
  if (!GROUP_RUN.test(step[0]!.raw)) return
  const end = step.slice(0, MAX_PREAMBLE_LINES).findIndex(({ raw }) => raw.includes('##[endgroup]'))
  const preamble = step.slice(1, end + 1)
  const script = preamble.findIndex(({ text }) => /^(?:shell|with|env):/.test(text))
  if (script > 1) preamble.slice(0, Math.min(script, MAX_SCRIPT_LINES)).forEach(keep)
  preamble.forEach(cutRoutine)
}

function saysLittle(step: Line[]): boolean {
  const told = step.filter((line) => line.fate === 'open' && !isBlank(line) && !/exit(?:ed with| code)/.test(line.text))
  return told.length < FEW_LINES || CLEAN_UP.test(step[0]!.text)
}

/** The lines of each step that failed. If none says that it did, all but the clean-up is one step. */
export function failedSteps(lines: Line[]): Line[][] {
  const starts = startsOf(lines)
  const steps = starts.map((start, at) => lines.slice(start, starts[at + 1]))
  for (const step of steps) {
    cutPreamble(step)
    for (const line of step.slice(1)) line.head = step[0]
  }
  for (const line of lines) if (VERDICT.test(line.text)) Object.assign(line, { fate: 'keep', failure: true })

  const failed = new Map<number, Line[]>()
  steps.forEach((step, at) => {
    if (!step.some(({ text }) => endsFailedStep(text))) return
    failed.set(at, step)
    for (let back = at; back > Math.max(0, at - MAX_STEPS_BACK) && saysLittle(steps[back]!); back--) {
      failed.set(back - 1, steps[back - 1]!)
    }
  })
  if (failed.size === 0) return [steps.filter(([first]) => !CLEAN_UP.test(first!.text)).flat()]
  return [...failed]
    .sort(([a], [b]) => a - b)
    .map(([, step]) => step)
    .slice(0, MAX_STEPS)
}
