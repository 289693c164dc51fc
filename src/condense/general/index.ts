/** The path for whatever no recogniser claimed: fold what shares a template, keep what is rare or goes wrong. */
import { gravityOf, severityOf } from '../alarm.js'
import { ends, groupBy } from '../collections.js'
import { cut, type Hints, isBlank, isOpen, type Line } from '../line.js'
import { listCutPlaces, listNames } from './names.js'
import { keepOrdinary, lastOfLongRuns } from './ordinary.js'
import { Quota } from './quota.js'
import { recordsOf } from './records.js'
import { cutRepeatedBlocks } from './repeats.js'
import { countOf } from './templates.js'
import { keepAlarms, surroundings } from './trouble.js'

/** The most characters that each sort of line may put forward for the budget. */
const ERROR_CHARS = 12_000
const WARNING_CHARS = 4000
const RECORD_CHARS = 3000
const SINGLE_CHARS = 12_000
/** Lines like no others get less in a run of many tests, where they mostly name passes, or beside a plain failure. */
const FEW_SINGLE_CHARS = 3000
const EDGE_CHARS = 1800
const NAME_CHARS = 1500
/** A kind of line that occurs this often explains no failure, however near to one it is. */
const ROUTINE_LINES = 25

export function foldGeneral(all: Line[], { exitCode }: Hints): void {
  const marked = all.filter((line) => line.failure && line.fate === 'keep')
  cutRepeatedBlocks(all)
  const filled = all.filter((line) => !isBlank(line))
  const bySeverity = groupBy(filled.filter(isOpen), (line) => (line.failure ? 'error' : severityOf(line.text)))
  for (const line of bySeverity.get('error') ?? []) line.failure = true

  const errors = keepAlarms(bySeverity.get('error') ?? [], { named: 60, numbered: 24 }, new Quota(ERROR_CHARS))
  const warnings = keepAlarms(bySeverity.get('warning') ?? [], { named: 12, numbered: 8 }, new Quota(WARNING_CHARS))
  const near = surroundings(all, new Set(errors.concat(marked)))
  const isTestRun = filled.slice(-20).some(countsManyTests)
  const isExplained = Boolean(exitCode) && errors.concat(marked).some(({ text }) => gravityOf(text) !== 'mention')
  const room = isTestRun || isExplained ? FEW_SINGLE_CHARS : SINGLE_CHARS
  const { kinds, rare } = keepOrdinary(bySeverity.get('none') ?? [], near, room)
  new Quota(RECORD_CHARS).keep(recordsOf(all, new Set(errors.concat(warnings, rare))))
  new Quota(EDGE_CHARS).keep([...ends(filled, 1, 2), ...lastOfLongRuns(kinds)])
  // A command that fails with no error in sight, as a formatter's check does, has said why in its ordinary lines.
  const unexplained = Boolean(exitCode) && errors.length + marked.length < 2
  if (!isTestRun) listNames(kinds, filled.length, unexplained ? 4 * NAME_CHARS : NAME_CHARS)
  if (exitCode || errors.length > 0) listCutPlaces(all)
  for (const kind of kinds) if (countOf(kind) >= ROUTINE_LINES) for (const { lines } of kind) lines.forEach(cut)
}

function countsManyTests({ text }: Line): boolean {
  return /\b(?:[2-9]\d|\d{3,}) (?:tests?|examples|runs|specs|successes|scenarios)\b/.test(text)
}
