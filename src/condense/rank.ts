/**
 * Ranks the lines of noise. A rank is a distance in tokens from something that matters: the end of a step that failed,
 * or a line that reports trouble. Each of those starts at a handicap, so that a crash comes before an error, a distinct
 * error before a repeat, and an error before a warning. Serving the lowest ranks first then yields unbroken stretches.
 */
import { type Gravity, gravityOf, isComparison, isVerdict, severityOf, wordingOf } from './alarm.js'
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
/** What each doubling adds besides, for trouble outside the failed tests of a step that has some. */
const ASIDE_PER_DOUBLING = 80
/** The share of that which falls on the line itself, so that every distinct error comes before another's context. */
const OWN_SHARE = 0.4
/** What each earlier line of the same wording adds: to a line that differs in details, to a copy, to what is around it. */
const REPEAT = { reworded: 8, identical: 60, surroundings: 100 }
/** The handicap of an error that was folded into an example of its kind. */
const FOLDED = 600
/** What a compiler's warning adds as the context of an error: it is a finding of its own, and seldom the reason. */
const UNRELATED = 400
/** What a token of distance costs. An explanation follows its error more often than it leads up to it. */
const SLOPE = { after: 1, before: 2.5, beforeFailedEnd: 0.5, beforeEnd: 4 }
/** Passing tests and build steps are not shown, so they count for this little between a line and the end. */
const ROUTINE_SHARE = 0.1
/** They are context only this close to trouble. */
const ROUTINE_REACH = 40
/** The handicap of each further step that failed, and that of a step that succeeded. */
const LATER_STEP = 150
const OTHER_STEP = 1100
/** Lines that were kept for their own sake. A comparison and an explanation count from their failure's header. */
const KEPT = { comparison: 20, explanation: 250, exact: 500, warning: 1000, other: 1200 }
/** The other places of an error, other digests, and any digest where a job's own lines could be shown instead. */
const DIGEST = { error: 40, afterLine: 150, inJob: 900 }
/** A verdict among the last lines marks a run as failed, whatever its exit code. */
const LAST_LINES = 30

interface Alarm {
  gravity: Gravity
  /** The rank of the line itself, and that from which its surroundings are counted. */
  own: number
  around: number
}

const tokensOf = ({ text }: Line): number => Math.min(MAX_LINE_TOKENS, 1 + text.length / CHARS_PER_TOKEN)
const doublings = (tokens: number): number => Math.log2(1 + tokens / 500)

/** A finding with a row and a column is a verdict whatever its words. Loggers give only a row. */
export function gravityOfLine({ text, sighting, opensBlock }: Line): Gravity {
  const gravity = gravityOf(text)
  return gravity === 'mention' && (opensBlock || (sighting && /\d[:,]\d+\)?:/.test(text))) ? 'verdict' : gravity
}

/** A finding is a unit, so an error takes its excerpt and its notes along. */
function rankFindings(step: Line[]): void {
  for (const { sighting, rank } of step) {
    if (!sighting || sighting.warning) continue
    sighting.lines.forEach((line, at) => {
      line.rank = Math.min(line.rank, rank + KEPT.comparison + REPEAT.reworded * at)
    })
  }
}

class Ranker {
  /** Routine lines that are next to trouble. */
  readonly beside = new Set<Line>()
  private readonly sightings = new Map<string, number>()
  private hasFirstFailure = false
  private hasFailedTests = false

  constructor(private readonly endSlope: number) {}

  rank(step: Line[], endHandicap: number): void {
    this.hasFailedTests = step.some(({ opensBlock }) => opensBlock)
    const towardsEnd = (line: Line): number => tokensOf(line) * (line.routine ? ROUTINE_SHARE : 1)
    let toEnd = step.reduce((sum, line) => sum + towardsEnd(line), 0)
    const alarms = step.map((line) => {
      toEnd = Math.max(0, toEnd - towardsEnd(line))
      const alarm = this.alarmOf(line, toEnd)
      const kept = line.fate === 'keep' ? this.keptRank(line, toEnd) : Infinity
      line.rank = Math.min(endHandicap + this.endSlope * toEnd, alarm?.own ?? Infinity, kept)
      return alarm
    })
    this.spread(step, alarms, SLOPE.after)
    this.spread(step.toReversed(), alarms.toReversed(), SLOPE.before)
    rankFindings(step)
  }

  /** How many times `key` was seen before, in any step. */
  private see(key: string): number {
    const count = this.sightings.get(key) ?? 0
    this.sightings.set(key, count + 1)
    return count
  }

  private alarmOf(line: Line, toEnd: number): Alarm | undefined {
    const isKept = line.fate === 'keep'
    if (line.routine || line.exact || !(line.failure || (isKept && severityOf(line.text) === 'error'))) return undefined
    const gravity = gravityOfLine(line)
    // Passing tests log errors on purpose, so beside a failed test those explain little.
    const isAside = this.hasFailedTests && gravity !== 'crash' && !line.opensBlock && !line.inBlock && !line.sighting
    // Later failures often follow from the first, however far that is from the end.
    const isFirst = !this.hasFirstFailure && isKept && gravity !== 'mention' && !isAside
    this.hasFirstFailure ||= isFirst
    const { handicap, perDoubling } = ALARMS[gravity]
    const base = handicap + (isFirst ? 0 : (perDoubling + (isAside ? ASIDE_PER_DOUBLING : 0)) * doublings(toEnd))
    const folded = isKept || gravity === 'crash' ? 0 : FOLDED
    const [alike, copies] = [this.see(`~${wordingOf(line.text)}`), this.see(`${line.head?.number} ${line.text}`)]
    const repeats = alike * (gravity === 'mention' ? REPEAT.identical : REPEAT.reworded) + copies * REPEAT.identical
    return { gravity, own: folded + OWN_SHARE * base + repeats, around: folded + base + REPEAT.surroundings * alike }
  }

  private keptRank(line: Line, toEnd: number): number {
    const { head } = line
    if (head?.failure) {
      const handicap = line.inBlock && isComparison(line.text) ? KEPT.comparison : KEPT.explanation
      return head.rank + handicap + REPEAT.reworded * this.see(`${head.number}+${handicap}`)
    }
    if (line.exact) return KEPT.exact
    const distance = ALARMS.verdict.perDoubling * doublings(toEnd)
    if (severityOf(line.text) !== 'warning') return KEPT.other + distance
    return KEPT.warning + distance + REPEAT.surroundings * this.see(`~${wordingOf(line.text)}`)
  }

  /** Lets each line take the rank of an earlier alarm, plus the distance from it. */
  private spread(lines: Line[], alarms: (Alarm | undefined)[], slope: number): void {
    let rank = Infinity
    let distance = Infinity
    const warnings = new Set(lines.flatMap(({ sighting }) => (sighting?.warning ? sighting.lines : [])))
    lines.forEach((line, at) => {
      const [alarm, step] = [alarms[at], slope * tokensOf(line)]
      line.rank = Math.min(line.rank, rank + (warnings.has(line) ? UNRELATED : 0))
      if (line.routine && distance <= ROUTINE_REACH) this.beside.add(line)
      rank = Math.min(rank, alarm?.around ?? Infinity) + step
      distance = alarm && alarm.gravity !== 'mention' ? 0 : distance + step
    })
  }
}

/** In steps that succeeded, only a plain verdict or a crash is of interest: a step may be allowed to fail. */
function rankOtherSteps(lines: Line[], ranker: Ranker): void {
  const undecided = lines.filter(({ fate }) => fate === 'open')
  for (const line of undecided) {
    line.failure = isVerdict(line.text)
    if (line.failure) line.fate = 'keep'
  }
  ranker.rank(undecided, Infinity)
  for (const line of undecided) {
    line.rank = OTHER_STEP + line.rank
    line.fate = 'open'
  }
  for (const line of lines)
    if (line.fate === 'keep' && !line.failure) Object.assign(line, { fate: 'cut', routine: true })
}

/**
 * `steps` are the stretches of `lines` that failed: all of them, unless they are the log of a CI job. Returns the lines
 * that are not kept but could explain a failure, best first.
 */
export function rankLines(lines: Line[], steps: Line[][], isJob: boolean, exitCode: number | undefined): Line[] {
  const isFailure = (line: Line): boolean => line.failure && gravityOf(line.text) !== 'mention'
  const failed = isJob || Boolean(exitCode) || lines.slice(-LAST_LINES).some(isFailure)
  const ranker = new Ranker(failed ? SLOPE.beforeFailedEnd : SLOPE.beforeEnd)
  for (const [at, step] of steps.entries()) ranker.rank(step, LATER_STEP * at)
  const inStep = new Set(isJob ? steps.flat() : [])
  let start = 0
  for (let end = 0; isJob && end <= lines.length; end++) {
    if (end < lines.length && !inStep.has(lines[end]!)) continue
    if (end > start) rankOtherSteps(lines.slice(start, end), ranker)
    start = end + 1
  }
  const isFilled = (line: Line): boolean => !isBlank(line)
  for (const edge of [...steps.map((step) => step.find(isFilled)), lines.findLast(isFilled)]) {
    if (edge?.fate === 'keep') edge.rank = 0
  }
  for (const line of lines) {
    const usual = line.failure || line.head?.failure ? DIGEST.error : Math.min(line.rank, KEPT.other) + DIGEST.afterLine
    line.digestRank = isJob ? Math.max(usual, DIGEST.inJob) : usual
  }

  const isContext = (line: Line): boolean => {
    if (!isJob) return line.fate === 'open' && line.rank < KEPT.exact
    if (line.fate === 'keep' || (line.routine && !ranker.beside.has(line))) return false
    return inStep.has(line) || line.rank < OTHER_STEP + KEPT.exact
  }
  return failed ? lines.filter(isContext).sort((a, b) => a.rank - b.rank) : []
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
