/** Noise: which of its lines tell something, in what order they deserve room, and how much room there is. */

import type { Analysis } from './budget.js'
import { hasCiMarks } from './ci/marks.js'
import { keepReports } from './ci/report.js'
import { failedSteps } from './ci/steps.js'
import { unwrap } from './ci/unwrap.js'
import { noteRecords } from './echoes.js'
import { foldGeneral } from './general/index.js'
import { type Hints, type Line, sizeOf } from './line.js'
import { shortenLongLines } from './long-lines.js'
import { foldQuotedStacks } from './quoted-stacks.js'
import { keepContext, rankLines } from './rank.js'
import { recognise } from './recognisers/index.js'
import { recognisePasses } from './recognisers/tests.js'
import { withoutLabels } from './streams.js'

/** Past this many characters, each doubling of a log adds a quarter to its budget. */
const HUGE_CHARS = 500_000
/** What a failed test takes: its name, its message, its place and the markers between them. */
const FAILURE_TOKENS = 130
const MAX_GROWTH = 2
/** What a CI job needs beside its report, as a share of the usual budget: the end of the step, other errors, markers. */
const BESIDE_REPORT_SHARE = 0.3
/** Logs seldom have more characters to a token than this, so more context than it allows could not be shown. */
const CHARS_PER_TOKEN = 6
/** The share of a failed run that may be shown for being near a failure. A CI job's context has the whole budget. */
const CONTEXT_SHARE = 1 / 12
const MIN_CONTEXT_CHARS = 400

const keptIn = (lines: Line[]): Line[] => lines.filter(({ fate }) => fate === 'keep')

function roomFor(lines: Line[], output: string, usual: number): number {
  const failures = new Set(lines.flatMap(({ head }) => (head?.failure && head.fate === 'keep' ? head.text : [])))
  const forSize = usual * (1 + Math.log2(output.length / HUGE_CHARS) / 4)
  return Math.min(MAX_GROWTH * usual, Math.max(usual, forSize, failures.size * FAILURE_TOKENS))
}

export function analyseNoise(lines: Line[], output: string, hints: Hints, usual: number): Analysis {
  const job = hasCiMarks(output) ? unwrap(lines) : undefined
  const steps = job ? failedSteps(lines) : [lines]
  for (const step of steps) {
    withoutLabels(step, (own) => recognise(own, hints))
    foldGeneral(step, hints)
  }
  // A passing test with an alarming name must not draw attention to a step that succeeded.
  if (job) recognisePasses(lines, hints)
  foldQuotedStacks(lines, hints)
  noteRecords(lines)

  let room = roomFor(lines, output, usual)
  const context = rankLines(lines, steps, job !== undefined, hints.exitCode)
  if (job) {
    const beside = BESIDE_REPORT_SHARE * usual
    room = Math.max(room, beside + keepReports(steps, MAX_GROWTH * usual - beside, room - beside))
    keepContext(context, room * CHARS_PER_TOKEN)
    // A digest stands for lines that were cut, and here none will be.
    if (sizeOf(keptIn(lines)) <= (room * CHARS_PER_TOKEN) / 2) for (const line of lines) line.digest = undefined
  } else {
    const share = Math.min(room * CHARS_PER_TOKEN, CONTEXT_SHARE * output.length) - sizeOf(keptIn(lines))
    keepContext(context, Math.max(share, MIN_CONTEXT_CHARS))
  }
  const notes = job?.finish() ?? []
  shortenLongLines(lines)
  return { room, notes }
}
