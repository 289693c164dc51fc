/** Test runners. A test is cut only on the runner's own mark or count of passes, whatever its name says. */
import { READ_LIMIT, severityOf } from '../alarm.js'
import { ends, groupBy } from '../collections.js'
import { cutRoutine, indentOf, isBlank, isOpen, keep, type Line, type Recogniser } from '../line.js'

const anyOf = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join('|')
/** Patterns are grouped by the end of the line that they are tied to, which spares a scan of every line's middle. */
const starting = (...patterns: RegExp[]): RegExp => new RegExp(`^(?:${anyOf(...patterns)})`)
const ending = (...patterns: RegExp[]): RegExp => new RegExp(`(?:${anyOf(...patterns)})$`)
const END_CHARS = 32

const PASS_START = starting(
  /[\s│├└─|]*[✓✔√] /, // Vitest, Jest, Mocha, node:test and many more
  /\s*ok \d+\b(?!.*# *(?:SKIP|TODO|skip))/, // TAP
  /\s*(?:--- PASS:|PASS:? |\(pass\) |\[ *(?:OK|PASS(?:ED)?) *\] (?!\d+ tests?\.))/, // go, Jest, Automake, GoogleTest
  /(?:\[gw\d+\] \[ *\d+%\] )?PASSED \S+::|(?:\S+\.py )?[.s]+ +\[ *\d+%\]$/, // pytest
  / *\d+\/\d+ (?:Test +#\d+: .* Passed +[\d.]+ sec|.* OK +[\d.]+s)$/, // ctest, Meson
  / +Passed \S.* \[[< \d]+m?s\]$/, // dotnet
  /(?:\[INFO\] )?Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed/, // Maven
  /\{"Time":"[^"]+","Action":(?:"pass",.*"Test":|"output",.*"Output":" *--- PASS:)/, // go test -json
)
const PASS_END = ending(
  /\.\. ?(?:ok|OK|passed|PASS(?:ED)?)(?: \(?[\d.]+ ?m?s\)?)?/, // cargo, unittest, prove, Deno
  /[\w)\]] PASSED(?: *\[ *\d+%\])?| ✔/, // pytest, Gradle, JUnit
  / s = \.|\t\.: \([\d.]+\)|\w:PASS/, // Minitest, test-unit, Unity
)
/** A verdict word of its own at the start of a line, at its end or in a column, as a runner of any kind may print. */
const PASS_WORD = String.raw`(?:ok|OK|Ok|pass(?:ed)?|Pass(?:ed)?|PASS(?:ED)?|SUCCESS|success|[✓✔√✅]\ufe0f?)`
const ANY_PASS = new RegExp(
  [
    String.raw`^\s*(?:\[[\d:. /%]+\] )?(?:\[ *${PASS_WORD} *\] ?|${PASS_WORD}(?::? {2,}|: |\t| - )|(?:OK|PASS(?:ED)?|✅) )\s*\S`,
    String.raw`(?:\S {2,}|\t|\.{3} ?|: | [-=]> )(?:${PASS_WORD}|\[ *${PASS_WORD} *\])(?: +[[(]?[\d.]+ ?m?s[\])]?)?$`,
    `[|│] *${PASS_WORD} *[|│]`,
  ].join('|'),
)
const HAS_PASS_WORD = /ok|pass|success|[✓✔√✅]/i
/** A line with one of these beside the word for a pass reports on more than one thing. */
const FAIL_WORD = /\b(?:FAIL(?:ED)?|ERROR)\b|[✗✘✕✖×❌]|[|│] *(?:fail|error)/
/** pytest pads its verdict away from the percentage at the end of the line. */
const PADDED_PASS = /^\S+::.* PASSED +\[ *\d+%\]$/
/** Says that a test starts. It is noise only if the test passes without a word. */
const START = starting(
  /=== (?:RUN|PAUSE|CONT|NAME) |\[ RUN +\] | +Start +\d+: |\s*# Subtest: |(?:\[INFO\] )?Running [\w.$]+$/,
  /\{"Time":"[^"]+","Action":(?:"(?:run|pause|cont)"|"output",.*"Output":"=== )/,
)
const FAIL_START = starting(
  /[\s│├└─|]*[✗✘✕✖×] (?!failing tests:|\d+ problems?)/,
  /\s*(?:not ok \d|--- FAIL:|FAIL(?:ED)?:? +\S|\[ +FAILED +\] \D)/,
)
const FAIL_INSIDE = /\.\.\. (?:FAILED|FAIL|ERROR)$|^\S+(?:::| > ).* FAILED\b|\*\*\*(?:Failed|Exception|Timeout)/
const TOTALS = new RegExp(
  anyOf(
    /\d (?:passed|passing|failed|failing|skipped|pending|examples?,|tests?,|runs,|tests? (?:passed|failed))/,
    /^(?:(?:ℹ|#) (?:tests|suites|pass|fail|cancelled|skipped|todo) +\d+$|Ran \d+ tests?|ok {2}\t)|Tests run: \d/,
  ),
)
/** A summary may carry the mark of a pass too: `✔ 90 tests passed`, `2 FAILED, 88 PASSED`. */
const COUNT = /(?:^|[,:✓✔√] ) ?\d+ (?:tests? )?(?:passed|failed|completed|PASSED|FAILED)/
const PASS_COUNT = /\b(?:passed|succeeded):? (\d+)|\b(\d+) (?:tests? )?(?:passed|passing|succeeded|ok)\b/i
/** A symbol or a short word, perhaps behind a logger's level. */
const ANY_MARK = /^(?:\[info\] +)?\S{1,6} /
const TAP_DETAIL = /^\s+(?:---|\.\.\.|duration_ms: [\d.]+|type: '\w+'|1\.\.\d+)$/
/** Perl indents the comments that explain a failure. They go to stderr, so they may land among later passes. */
const TAP_TITLE = /^# (?! |Looks like )/
const DURATION = /(\d+(?:\.\d+)?) ?(ms|s|sec)\)?$/

/** Fewer ticks than this are steps of a build or a checklist, and each is news. */
const MIN_PASSES = 8
const MIN_TITLES = 25
const MAX_TOTALS = 40
const MAX_FAILURES = 100
const SLOW_MS = 1000

export const recognisePasses: Recogniser = (all) => {
  const lines = all.filter(isReadable)
  const results = lines.filter((line) => !line.inBlock && !COUNT.test(line.text))
  const marked = withoutBuildSteps(results.filter(({ text }) => isPassText(text)))
  const passes = marked.length < MIN_PASSES ? passesByCount(results, lines) : marked
  if (passes.length < MIN_PASSES) return
  keep(passes[0]!)
  slowest(passes).forEach(keep)
  passes.forEach(cutRoutine)
  cutScaffolding(lines, new Set(passes))
}

/** Failing tests and totals. It runs after the linters' findings are read, since those use the same crosses. */
export const recogniseVerdicts: Recogniser = (all) => {
  const rest = all.filter(isReadable)
  const failures = rest.filter(isFail)
  for (const line of failures) line.failure = true
  ends(failures, MAX_FAILURES, 5).forEach(keep)
  const totals = rest.filter(({ text }) => TOTALS.test(text))
  ends(totals, 0, totals.length > MAX_TOTALS ? 3 : MAX_TOTALS).forEach(keep)
}

export function isTotalsText(text: string): boolean {
  return TOTALS.test(text)
}

function isReadable(line: Line): boolean {
  return isOpen(line) && line.text.length <= READ_LIMIT
}

export function isPassText(text: string): boolean {
  if (PASS_START.test(text) || PASS_END.test(text.slice(-END_CHARS))) return true
  if (text.endsWith('%]')) return PADDED_PASS.test(text)
  return HAS_PASS_WORD.test(text) && ANY_PASS.test(text) && !FAIL_WORD.test(text)
}

/** The passes of a runner whose mark is unknown: exactly as many lines start with one mark as its totals say passed. */
function passesByCount(results: Line[], lines: Line[]): Line[] {
  const totals = lines.slice(-MAX_TOTALS).flatMap(({ text }) => PASS_COUNT.exec(text)?.slice(1).join('') ?? [])
  const count = Number(totals.at(-1))
  if (!(count >= MIN_TITLES)) return []
  const byMark = groupBy(
    results.filter(({ text }) => !FAIL_WORD.test(text)),
    ({ text }) => ANY_MARK.exec(text.trimStart())?.[0],
  )
  return [...byMark].find(([mark, same]) => mark && same.length === count)?.[1] ?? []
}

/** `✓ built in 2s` after a test run: a few ticks at the margin, where the tests' own are indented. */
function withoutBuildSteps(passes: Line[]): Line[] {
  const isStep = ({ text }: Line): boolean => /^[✓✔√] /.test(text) && !text.endsWith('ms)')
  return passes.filter(isStep).length < MIN_PASSES ? passes.filter((line) => !isStep(line)) : passes
}

function isFail({ text }: Line): boolean {
  return FAIL_START.test(text) || (/FAIL|ERROR|\*\*\*/.test(text) && FAIL_INSIDE.test(text))
}

/** The few tests that took far longer than the others. */
function slowest(passes: Line[]): Line[] {
  const timed = passes.map((line) => {
    const [, amount, unit] = DURATION.exec(line.text.slice(-20)) ?? []
    return { line, ms: Number(amount ?? 0) * (unit === 'ms' ? 1 : 1000) }
  })
  timed.sort((a, b) => b.ms - a.ms)
  const floor = Math.max(SLOW_MS, 3 * timed[3]!.ms)
  return timed.filter(({ ms }) => ms >= floor).map(({ line }) => line)
}

/** Cuts the announcements, headings and timings that belong to passing tests alone. */
function cutScaffolding(lines: Line[], passing: Set<Line>): void {
  lines.forEach((line, at) => {
    if (!TAP_DETAIL.test(line.text) || !passing.has(lines[at - 1]!)) return
    cutRoutine(line)
    passing.add(line)
  })
  const filled = lines.filter((line) => !isBlank(line))
  for (const title of tapTitles(filled, passing)) {
    cutRoutine(title)
    passing.add(title)
  }
  // From the bottom up, so that a heading is judged after the headings under it.
  for (let at = filled.length - 2; at >= 0; at--) {
    const line = filled[at]!
    if (!isOpen(line) || !passing.has(filled[at + 1]!)) continue
    if (!START.test(line.text) && !headsOnlyPasses(filled, at, passing)) continue
    cutRoutine(line)
    passing.add(line)
  }
}

/** Comments between two TAP passes. Some runners print every test's title so; a few such comments are remarks. */
function tapTitles(lines: Line[], passing: Set<Line>): Line[] {
  const titles: Line[] = []
  let pending: Line[] | undefined
  for (const line of lines) {
    if (TAP_TITLE.test(line.text) && !START.test(line.text)) pending?.push(line)
    else {
      if (passing.has(line) && line.text.startsWith('ok ')) for (const title of pending ?? []) titles.push(title)
      pending = passing.has(line) ? [] : undefined
    }
  }
  return titles.length >= MIN_TITLES ? titles : []
}

function headsOnlyPasses(lines: Line[], at: number, passing: Set<Line>): boolean {
  const heading = lines[at]!
  const indent = indentOf(heading)
  if (!heading.text.startsWith('▶') && (indent === 0 || severityOf(heading.text) !== 'none')) return false
  let end = at + 1
  for (; end < lines.length && indentOf(lines[end]!) > indent; end++) if (!passing.has(lines[end]!)) return false
  return end > at + 1
}
