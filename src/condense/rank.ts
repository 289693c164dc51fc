/**
 * Ranks the lines of noise. A rank is a distance in tokens from something that matters: the end of a step that failed,
 * or a line that reports trouble. Each of those starts at a handicap, so that a crash comes before an error, a distinct
 * error before a repeat, and an error before a warning. Serving the lowest ranks first then yields unbroken stretches.
 */
import { type Gravity, gravityOf, severityOf, wordingOf } from './alarm.js'
import { isBlank, type Line } from './line.js'

const CHARS_PER_TOKEN = 3.5
/** A long line is shortened later, so it parts its neighbours by no more than this. */
const MAX_LINE_TOKENS = 120

/** For a line that reports trouble: its handicap, and what each doubling of its distance from the step's end adds. */
const ALARMS: Record<Gravity, { handicap: number; perDoubling: number }> = {
  crash: { handicap: 0, perDoubling: 15 },
  verdict: { handicap: 40, perDoubling: 40 },
  mention: { handicap: 300, perDoubling: 150 },
}
/**
 * What each earlier line of the same wording adds to the rank of a line, and to that of its surroundings. One
 * that was folded into an example of its kind starts further back still.
 */
const REPEAT = { reworded: 8, identical: 60, surroundings: 100, folded: 600 }
/** The share of that which falls on the line itself, so that every distinct error comes before another's context. */
const OWN_SHARE = 0.4
/** What a token of distance costs. An explanation follows its error more often than it leads up to it. */
const SLOPE = { after: 1, before: 2.5, beforeEnd: 0.5 }
const LATER_STEP = 150
const OTHER_STEP = 1100
/** Lines that were kept for their own sake. */
const KEPT = { edge: 0, explanation: 250, exact: 500, warning: 1000, other: 1200 }
const DIGEST = 150
/** A passing test or a build step is context only this close to trouble. */
const ROUTINE_REACH = 40
/** A verdict among the last lines marks a run as failed, whatever its exit code. */
const LAST_LINES = 30

export interface Ranking {
  /** Lines that are not kept but could explain a failure, best first. */
  context: Line[]
  failed: boolean
}

const tokensOf = ({ text }: Line): number => Math.min(MAX_LINE_TOKENS, 1 + text.length / CHARS_PER_TOKEN)
const doublings = (tokens: number): number => Math.log2(1 + tokens / 500)

/** Counts the lines of each wording, across all steps. */
class Repeats {
  private readonly counts = new Map<string, number>()

  /** How many times `key` was seen before. */
  see(key: string): number {
    const count = this.counts.get(key) ?? 0
    this.counts.set(key, count + 1)
    return count
  }
}

interface Alarm {
  gravity: Gravity
  /** The rank of the line itself, and that from which its surroundings are counted. */
  own: number
  around: number
}

function alarmOf(line: Line, toEnd: number, repeats: Repeats): Alarm | undefined {
  if (line.routine || line.exact || !line.failure) return undefined
  const gravity = gravityOf(line.text)
  const folded = line.fate === 'keep' || gravity === 'crash' ? 0 : REPEAT.folded
  const base = ALARMS[gravity].handicap + ALARMS[gravity].perDoubling * doublings(toEnd)
  const [alike, same] = [repeats.see(`~${wordingOf(line.text)}`), repeats.see(`=${line.head?.number} ${line.text}`)]
  const reworded = gravity === 'mention' ? REPEAT.identical : REPEAT.reworded
  return {
    gravity,
    own: folded + OWN_SHARE * base + reworded * alike + REPEAT.identical * same,
    around: folded + base + REPEAT.surroundings * alike,
  }
}

/** Sets the rank of each line of a step, and returns the routine lines that are next to trouble. */
function rankStep(step: Line[], endHandicap: number, repeats: Repeats): Line[] {
  const sizes = step.map(tokensOf)
  let toEnd = sizes.reduce((sum, size) => sum + size, 0)
  const alarms = step.map((line, at) => {
    toEnd -= sizes[at]!
    const alarm = alarmOf(line, toEnd, repeats)
    const end = endHandicap + SLOPE.beforeEnd * toEnd
    line.rank = Math.min(end, alarm?.own ?? Infinity, line.fate === 'keep' ? keptRank(line, toEnd, repeats) : Infinity)
    return alarm
  })
  const beside: Line[] = []
  const spread = (order: number[], slope: number): void => {
    let rank = Infinity
    let distance = Infinity
    for (const at of order) {
      const [line, alarm] = [step[at]!, alarms[at]]
      line.rank = Math.min(line.rank, rank)
      if (line.routine && distance <= ROUTINE_REACH) beside.push(line)
      rank = Math.min(rank, alarm?.around ?? Infinity) + slope * sizes[at]!
      distance = alarm && alarm.gravity !== 'mention' ? 0 : distance + slope * sizes[at]!
    }
  }
  const order = [...step.keys()]
  spread(order, SLOPE.after)
  spread(order.reverse(), SLOPE.before)
  return beside
}

function keptRank(line: Line, toEnd: number, repeats: Repeats): number {
  if (line.failure) return Infinity
  if (line.head?.failure) return KEPT.explanation + line.number - line.head.number
  if (line.exact) return KEPT.exact
  const isWarning = severityOf(line.text) === 'warning'
  const alike = isWarning ? repeats.see(`~${wordingOf(line.text)}`) : 0
  return (
    (isWarning ? KEPT.warning : KEPT.other) +
    REPEAT.surroundings * alike +
    ALARMS.verdict.perDoubling * doublings(toEnd)
  )
}

/** In a step that succeeded, only a plain verdict or a crash is of interest: it may have been allowed to fail. */
function rankOtherSteps(others: Line[], repeats: Repeats): void {
  for (const line of others) {
    line.failure = !line.routine && severityOf(line.text) === 'error' && gravityOf(line.text) !== 'mention'
  }
  rankStep(others, Infinity, repeats)
  for (const line of others) line.rank = line.fate === 'keep' && !line.routine ? line.rank : OTHER_STEP + 2 * line.rank
}

/** `steps` are the stretches of `lines` that failed: all of them, unless they are the log of a CI job. */
export function rankLines(lines: Line[], steps: Line[][], isJob: boolean): Ranking {
  const repeats = new Repeats()
  const beside = new Set(steps.flatMap((step, at) => rankStep(step, LATER_STEP * at, repeats)))
  const inStep = new Set(steps.flat())
  if (inStep.size < lines.length)
    rankOtherSteps(
      lines.filter((line) => !inStep.has(line)),
      repeats,
    )
  for (const step of steps) {
    const first = step.find((line) => !isBlank(line))
    if (first) first.rank = KEPT.edge
  }
  const last = lines.findLast((line) => !isBlank(line))
  if (last?.fate === 'keep') last.rank = KEPT.edge
  // A list of the other places of an error says more than their lines would, unless a job's log has room for those.
  for (const line of lines)
    line.digestRank = line.failure && !isJob ? ALARMS.verdict.handicap : Math.min(line.rank, KEPT.other) + DIGEST

  const isContext = (line: Line): boolean => {
    if (!isJob) return line.fate === 'open' && line.rank < KEPT.exact
    if (line.fate === 'keep' || (line.routine && !beside.has(line))) return false
    return inStep.has(line) || line.rank < 2 * OTHER_STEP
  }
  return {
    context: lines.filter(isContext).sort((a, b) => a.rank - b.rank),
    failed: lines.slice(-LAST_LINES).some((line) => line.failure && gravityOf(line.text) !== 'mention'),
  }
}

/** Keeps the first of `context` that fit in `chars`. */
export function keepContext(context: Line[], chars: number): void {
  let left = chars
  for (const line of context) {
    left -= tokensOf(line) * CHARS_PER_TOKEN
    if (left < 0) return
    line.fate = 'keep'
  }
}
