/**
 * Compares a command's output with its last run. A line is left out only if the reader can still see it in an earlier
 * result, so a history that has lost a part costs tokens, never facts.
 */

import { PREFIX } from '../../base/marks.js'
import { groupBy } from '../collections.js'
import { echoesIn } from '../echoes.js'
import { isBlank, type Line } from '../line.js'
import { type Failure, failuresOf, fileOf, hasVerdict, isLeadIn, isTotals, startsSection, steady } from './failures.js'
import { compareFindings } from './findings.js'
import { failureSummary, goneSummary } from './summary.js'

/** Without totals, this many lines at the end are shown again, to say how the run ended. */
const LAST_LINES = 2
/** Output without failures is compared only if at least this share of it is the same. */
const MIN_SAME_SHARE = 0.5
const HEADING = `${PREFIX} compared with the last run above; what is unchanged is cut too`
const GREEN = `${PREFIX} passes now: the last run's failures are gone`

export interface LastRun {
  /** Its lines, as the condenser decided them. */
  lines: readonly Line[]
  /** The results of this command that are still in the reader's context. */
  visible: readonly string[]
}

/** One failure with its details, which are shown whole or not at all. */
interface Block {
  lines: Line[]
  heading: Line | undefined
  /** Its lines in their steady form, once they are needed. */
  texts?: Set<string>
}

interface Run {
  shown: Line[]
  failures: Failure[]
  blocks: Block[]
}

const isShown = (line: Line): boolean => line.fate === 'keep'

function readRun(all: readonly Line[]): Run {
  const lines = all.filter((line) => !isBlank(line))
  const failures = failuresOf(lines)
  const byLine = new Map(failures.map((failure) => [failure.line, failure]))
  const blocks: Block[] = []
  let open: Block | undefined
  for (const line of failures.length > 0 ? lines : []) {
    const continues = open?.lines.length === 1 && isLeadIn(open.lines[0]!) && !isLeadIn(line)
    if (isTotals(line)) open = undefined
    else if (!continues && (byLine.has(line) || startsSection(line))) {
      open = { lines: [line], heading: byLine.get(line)?.heading }
      blocks.push(open)
    } else open?.lines.push(line)
  }
  return { shown: lines.filter(isShown), failures, blocks }
}

function headOf({ heading, lines }: Block): string {
  return `${fileOf(heading)} ${steady(lines[0]!.text)}`
}

/** Whether `other` has every line that is shown of `block`. Which are shown depends on the blocks around it. */
function isWithin(block: Block, other: Block): boolean {
  other.texts ??= new Set(other.lines.map(({ text }) => steady(text)))
  return block.lines.every((line) => !isShown(line) || other.texts?.has(steady(line.text)))
}

/** Each line with the one before it. A line is unchanged if both of its pairs were there last time. */
function pairsOf(lines: readonly Line[]): string[] {
  const texts = ['', ...lines.map(({ text }) => steady(text)), '']
  return texts.slice(1).map((text, at) => `${texts[at]}\n${text}`)
}

function sameLines({ shown, blocks }: Run, before: Run, results: readonly string[]): Set<Line> {
  const visible = new Set(results.flatMap((text) => text.split('\n').map(steady)))
  for (const [line, echo] of echoesIn(before.shown)) if (visible.has(steady(echo))) visible.add(steady(line.text))
  const isVisible = ({ text }: Line): boolean => visible.has(steady(text))
  const [pairs, pairsBefore] = [pairsOf(shown), new Set(pairsOf(before.shown))]
  const inPlace = (at: number): boolean => pairsBefore.has(pairs[at]!) && pairsBefore.has(pairs[at + 1]!)
  const same = new Set(shown.filter((line, at) => isVisible(line) && inPlace(at)))

  const wasSeen = ({ lines }: Block): boolean => lines.some(isShown) && lines.filter(isShown).every(isVisible)
  const seen = groupBy(before.blocks.filter(wasSeen), headOf)
  for (const block of blocks.filter(({ lines }) => lines.some(isShown))) {
    const unchanged = seen.get(headOf(block))?.some((old) => isWithin(block, old) && isWithin(old, block))
    for (const line of block.lines.filter(isShown)) same[unchanged ? 'add' : 'delete'](line)
    if (!unchanged && block.heading) same.delete(block.heading)
  }
  const totals = shown.filter(isTotals)
  for (const line of totals.length > 0 ? totals : shown.slice(-LAST_LINES)) same.delete(line)
  return same
}

function leaveOut(lines: Line[], same: ReadonlySet<Line>, last: LastRun): void {
  const digests = new Set(last.lines.map(({ digest }) => digest?.join('\n')))
  let afterCut = false
  for (const line of lines) {
    if (same.has(line) || (afterCut && isBlank(line))) line.fate = 'cut'
    afterCut = line.fate !== 'keep'
    const digest = line.digest?.join('\n')
    if (digest && digests.has(digest) && last.visible.some((text) => text.includes(digest))) line.digest = undefined
  }
}

/** Cuts from `lines` what the last run showed too. Returns the lines to put on top, or none if it changed nothing. */
export function compareRuns(lines: Line[], last: LastRun, exitCode?: number | null): string[] {
  // A diff or a search result is asked for again in order to work from its lines.
  if (lines.some((line) => line.exact)) return []
  const [now, before] = [readRun(lines), readRun(last.lines)]
  const same = sameLines(now, before, last.visible)
  const anyFailure = now.failures.length + before.failures.length > 0
  const anyFinding = [lines, last.lines].some((run) => run.some(({ sighting }) => sighting))
  if (!anyFailure && !anyFinding && same.size < MIN_SAME_SHARE * now.shown.length) return []
  const isGreen = exitCode === 0 && hasVerdict(last.lines) && !hasVerdict(lines)
  const failures = isGreen ? [] : failureSummary(before.failures, now.failures, lines)
  const gone = anyFailure || anyFinding ? [] : goneSummary(before.shown, lines)
  leaveOut(lines, same, last)
  const findings = compareFindings(lines, last.lines, last.visible)
  return isGreen
    ? [GREEN, ...findings.filter((line) => line.includes('warning'))]
    : [HEADING, ...findings, ...failures, ...gone]
}
