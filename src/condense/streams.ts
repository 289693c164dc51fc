/**
 * Task runners put a label before each line of the programs that they run, and interleave those programs. The
 * recognisers are shown each program's lines together and without the label.
 */
import { severityOf } from './alarm.js'
import { groupBy } from './collections.js'
import type { Line } from './line.js'
import { isPassText } from './recognisers/tests.js'

interface Runner {
  /** Its first group names the program, and the whole match is the label. */
  label: RegExp
  /** Where other text has the label's shape too, a line that only this runner prints. Many passing tests do as well. */
  sign?: RegExp
}

const RUNNERS: readonly Runner[] = [
  { label: /^([\w@./-]+ [\w:.-]+): /, sign: /^[\w@./-]+ [\w:.-]+(?:\$ |: Exited with code )/ }, // pnpm -r, bun --filter
  { label: /^([\w@./-]+:[a-z][\w:.-]*): /, sign: /^\S+: cache (?:miss|hit|bypass), / }, // Turborepo
  { label: /^(\[(?!info|warn|error|debug)[\w:.-]+\]) /i, sign: /^\[[\w:.-]+\] .* exited with code \w+$/ }, // concurrently
  { label: /^([\w.-]+[-_]\d+) +\| / }, // docker compose
  { label: /^(#\d+) \d+\.\d+ / }, // docker build
]
const MAX_LABEL_CHARS = 200
const MIN_LINES = 20
/** Most output has no labels, and trying each on every line would cost a twentieth of all the work. */
const SAMPLE_LINES = 24
/** With fewer lines than this for each label, it is the first column of a table. */
const MIN_LINES_EACH = 4
const MAX_READ_ALONE = 20

type Labels = Map<Line, RegExpExecArray>

const startOf = ({ text }: Line): string => text.slice(0, MAX_LABEL_CHARS)

function labelsOf(all: Line[]): Labels | undefined {
  const stride = Math.ceil(all.length / SAMPLE_LINES)
  const sample = all.filter((_, at) => at % stride === 0).map(startOf)
  for (const { label, sign } of RUNNERS) {
    if (!sample.some((start) => label.test(start))) continue
    const labelled = all.filter((line) => label.test(startOf(line)))
    const isPass = (line: Line): boolean => !isPassText(startOf(line)) && isPassText(startOf(line).replace(label, ''))
    if (labelled.length < MIN_LINES) continue
    if (sign && !all.some((line) => sign.test(startOf(line))) && labelled.filter(isPass).length < MIN_LINES) continue
    const labels: Labels = new Map(labelled.map((line) => [line, label.exec(startOf(line))!]))
    if (labels.size >= MIN_LINES_EACH * new Set([...labels.values()].map(([, program]) => program)).size) return labels
  }
  return undefined
}

/**
 * A program in trouble is read alone, so that a note on its `src/index.ts` is not mixed up with another's. The rest are
 * read as one, so that a hundred that went well do not each leave their totals.
 */
function readings(lines: Line[], labels: Labels): Line[][] {
  const programs = [...groupBy(lines, (line) => labels.get(line)?.[1]).values()]
  const troubled = programs.filter((own) => own.some(({ text }) => severityOf(text) === 'error'))
  const alone = new Set(troubled.slice(0, MAX_READ_ALONE))
  return [...alone, programs.filter((own) => !alone.has(own)).flat()]
}

/** Calls `read` with the lines as their programs printed them, and puts the labels back afterwards. */
export function withoutLabels(lines: Line[], read: (lines: Line[]) => void): void {
  const labels = labelsOf(lines)
  for (const [line, [label]] of labels ?? []) line.text = line.text.slice(label.length)
  for (const reading of labels ? readings(lines, labels) : [lines]) read(reading)
  // An exact line has gone back to its own bytes, label included.
  for (const [line, [label]] of labels ?? []) if (line.text !== line.raw) line.text = label + line.text
}
