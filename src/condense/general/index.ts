/** The path for whatever no recogniser claimed: fold what shares a template, keep what is rare or goes wrong. */
import { severityOf } from '../alarm.js'
import { ends, groupBy } from '../collections.js'
import { type Hints, isBlank, isOpen, type Line } from '../line.js'
import { Budget, fromBothEnds } from './budget.js'
import { byScore } from './outliers.js'
import { cutRepeatedBlocks } from './repeats.js'
import { type Family, findTemplates } from './templates.js'
import { keepAlarms, surroundings } from './trouble.js'

/** Characters for each sort of line. Together they stay under the 50 KB or so at which hosts cut a result. */
const ERROR_CHARS = 12_000
const EXPLANATION_CHARS = 14_000
const WARNING_CHARS = 4000
const ODD_CHARS = 5000
const SINGLE_CHARS = 12_000
const EXAMPLE_CHARS = 1200
const MAX_OUTLIERS = 8

export function foldGeneral(all: Line[], _hints: Hints): void {
  const marked = all.filter((line) => line.failure && line.fate === 'keep')
  cutRepeatedBlocks(all)
  const lines = all.filter((line) => isOpen(line) && !isBlank(line))
  const bySeverity = groupBy(lines, (line) => (line.failure ? 'error' : severityOf(line.text)))
  const errors = bySeverity.get('error') ?? []
  for (const line of errors) line.failure = true

  const failures = keepAlarms(errors, { named: 60, numbered: 24 }, new Budget(ERROR_CHARS))
  keepAlarms(bySeverity.get('warning') ?? [], { named: 20, numbered: 8 }, new Budget(WARNING_CHARS))
  keepOrdinary(bySeverity.get('none') ?? [], surroundings(all, new Set(failures.concat(marked))))
  const shown = all.filter((line) => !isBlank(line))
  new Budget(EXAMPLE_CHARS).keep(ends(shown, 1, 2))
}

function keepOrdinary(lines: Line[], near: Map<Line, number>): void {
  const { families, odd, outliers, single } = findTemplates(lines)
  const routine = families.filter((family) => isTemplate(family) && !explainsFailures(family, near))
  const folded = new Set(routine.flatMap((family) => family.lines))
  const explanation = [...near].filter(([line]) => !folded.has(line) && !line.failure).sort((a, b) => a[1] - b[1])
  new Budget(EXPLANATION_CHARS).keep(explanation.map(([line]) => line))
  new Budget(ODD_CHARS).keep(odd.sort(byScore).map(({ line }) => line))
  new Budget(ODD_CHARS).keep(ends(outliers.sort(byScore), MAX_OUTLIERS, 0).map(({ line }) => line))

  const kinds = [...groupBy(routine, (family) => family.kind).values()]
  new Budget(EXAMPLE_CHARS).keep(kinds.map((kind) => kind[0]!.lines[0]!))
  const loose = families.filter((family) => !isTemplate(family)).flatMap((family) => family.lines)
  new Budget(SINGLE_CHARS).keep(fromBothEnds(single.concat(loose).sort((a, b) => a.number - b.number)))
}

/** Lines of prose or code may start alike by chance. A template has about as much that is fixed as varies. */
function isTemplate({ constants, words, variables }: Family): boolean {
  return variables === 0 || (words > 0 && constants >= variables)
}

/** `Expected: 5` has a template too, but unlike a line of a log it is found only beside a failure. */
function explainsFailures({ lines }: Family, near: Map<Line, number>): boolean {
  return lines.filter((line) => near.has(line)).length >= 0.8 * lines.length
}
