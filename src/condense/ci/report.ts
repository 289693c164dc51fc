/**
 * The report of a failed step: the stretch in which it says what went wrong. Nobody can rerun a CI job to look closer,
 * so a report that fits is shown unbroken, repeats and all.
 */
import { estimateTokens } from '../../tokens/estimate.js'
import { isComparison } from '../alarm.js'
import { isBlank, type Line, sizeOf } from '../line.js'
import { gravityOfLine } from '../rank.js'

/** A report ends where this many characters go by without a sign of failure. */
const MAX_GAP_CHARS = 1200
/** A failed test's own details, such as a listing of its source, count for this little of that. */
const DETAIL_SHARE = 0.25
/** A longer run of passing tests or build steps is left out even here. */
const MAX_ROUTINE_CHARS = 300
/** A longer line is shortened even here. */
const MAX_REPORT_LINE_CHARS = 2000
/** The worst rank in a report: behind only the gravest errors and the step's last lines. */
const RANK = 100

const opensBlock = (line: Line): boolean => line.opensBlock
const isSign = (line: Line): boolean => line.failure && !line.routine && gravityOfLine(line) !== 'mention'
const isFinding = (line: Line): boolean => line.sighting !== undefined && isSign(line)
const explains = ({ head, inBlock, text }: Line): boolean => (inBlock ? isComparison(text) : !!head && isFinding(head))

/** How far the signs of failure go on from `start`, in the direction of `step`. */
function reach(lines: Line[], start: number, step: 1 | -1): number {
  let last = start
  for (let at = start + step, gap = 0; lines[at] && gap <= MAX_GAP_CHARS; at += step) {
    const line = lines[at]!
    gap += (line.text.length + 1) * (line.inBlock ? DETAIL_SHARE : 1)
    if (isSign(line) || explains(line)) [last, gap] = [at, 0]
  }
  return last
}

/**
 * What could be shown as the report of `step`, the longest first: all the trouble around the last failure that it names
 * (or before its end, if it names none), then only the stretch of named failures in that.
 */
function reportsOf(step: Line[]): Line[][] {
  const namesFailure = step.some(opensBlock) ? opensBlock : isFinding
  const named = step.findLastIndex(namesFailure)
  const anchor = named < 0 ? step.length - 1 : named
  const all = step.slice(reach(step, anchor, -1), reach(step, anchor, 1) + 1)
  if (named < 0) return [withoutNoise(all)]
  const lastSign = all.findLastIndex((line) => namesFailure(line) || explains(line) || (line.inBlock && isSign(line)))
  return [all, all.slice(all.findIndex(namesFailure), lastSign + 1)].map(withoutNoise)
}

function withoutNoise(stretch: Line[]): Line[] {
  const report: Line[] = []
  let routine: Line[] = []
  for (const line of stretch) {
    if (line.routine || (routine.length > 0 && isBlank(line))) routine.push(line)
    else {
      if (sizeOf(routine) <= MAX_ROUTINE_CHARS) report.push(...routine)
      report.push(line)
      routine = []
    }
  }
  return report.filter(({ text }) => text.length <= MAX_REPORT_LINE_CHARS)
}

/** Keeps the reports that fit, and returns their tokens. The first step's may take `most`, and the others fill up to `usual`. */
export function keepReports(steps: Line[][], most: number, usual: number): number {
  let spent = 0
  for (const [at, step] of steps.entries()) {
    for (const report of reportsOf(step)) {
      const tokens = estimateTokens(report.map(({ text }) => text).join('\n'))
      if (spent + tokens > (at === 0 ? most : usual)) continue
      for (const line of report) Object.assign(line, { fate: 'keep', complete: true, rank: Math.min(line.rank, RANK) })
      spent += tokens
      break
    }
  }
  return spent
}
