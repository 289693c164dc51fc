/** Test runners. A test is cut only on the runner's own mark of a pass, whatever its name says. */
import { READ_LIMIT, severityOf } from '../alarm.js'
import { ends } from '../collections.js'
import { cut, indentOf, isBlank, isOpen, keep, type Line, type Recogniser } from '../line.js'

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'))

const PASS = anyOf(
  /^[\s│├└─|]*[✓✔√] |[^\s] ✔$/, // Vitest, Jest, Mocha, node:test and many more
  /^\s*ok \d+\b(?!.*# *(?:SKIP|TODO|skip))/, // TAP
  /^\s*(?:--- PASS:|PASS:? |\(pass\) |\[ *(?:OK|PASS(?:ED)?) *\] (?!\d+ tests?\.))/, // go, Jest, Automake, GoogleTest
  /^(?:\[gw\d+\] \[ *\d+%\] )?PASSED \S+::/, // pytest
  /^\S+(?:::| > ).* PASSED(?: +\[ *\d+%\])?$/, // pytest, Gradle
  /^(?:\S+\.py )?[.s]+ +\[ *\d+%\]$/, // pytest, quiet
  /\.\. ?(?:ok|OK|passed|PASS(?:ED)?)(?: \(?[\d.]+ ?m?s\)?)?$/, // cargo, unittest, prove, Deno
  /(?: = [\d.]+ s = \.|\t\.: \([\d.]+\)|:\w+:PASS)$/, // Minitest, test-unit, Unity
  /^ +Passed \S+.* \[[< \d]+m?s\]$|^ *\d+\/\d+ .* OK +[\d.]+s$/, // dotnet, Meson
  /^ *\d+\/\d+ Test +#\d+: .* Passed +[\d.]+ sec$/, // ctest
  /Tests run: \d+, Failures: 0, Errors: 0, Skipped: 0, Time elapsed/, // Maven
)
/** Says that a test starts. It is noise only if the test passes without a word. */
const START =
  /^(?:=== (?:RUN|PAUSE|CONT|NAME) |\[ RUN +\] | +Start +\d+: |\s*# Subtest: |(?:\[INFO\] )?Running [\w.$]+$)/
const FAIL = anyOf(
  /^[\s│├└─|]*[✗✘✕✖×] (?!failing tests:|\d+ problems?)/,
  /^\s*(?:not ok \d|--- FAIL:|FAIL(?:ED)?:? +\S|\[ +FAILED +\] \D)/,
  /\.\.\. (?:FAILED|FAIL|ERROR)$|^\S+(?:::| > ).* FAILED\b|\*\*\*(?:Failed|Exception|Timeout)/,
)
const TOTALS = anyOf(
  /\b\d+ (?:passed|passing|failed|failing|skipped|pending|examples?,|tests?,|runs,|tests? (?:passed|failed))/,
  /^(?:ℹ|#) (?:tests|suites|pass|fail|cancelled|skipped|todo) +\d+$/,
  /Tests run: \d+|^Ran \d+ tests?|^ok {2}\t/,
)
const TAP_DETAIL = /^\s+(?:---|\.\.\.|duration_ms: [\d.]+|type: '\w+'|1\.\.\d+)$/
const DURATION = /(\d+(?:\.\d+)?) ?(ms|s|sec)\)?$/

/** Fewer ticks than this are steps of a build or a checklist, and each is news. */
const MIN_PASSES = 8
const MAX_TOTALS = 40
const MAX_FAILURES = 100
const SLOW_MS = 1000

export const recogniseTests: Recogniser = (all) => {
  const lines = all.filter((line) => isOpen(line) && line.text.length <= READ_LIMIT)
  const passes = lines.filter(({ text }) => PASS.test(text))
  if (passes.length >= MIN_PASSES) {
    keep(passes[0]!)
    slowest(passes).forEach(keep)
    passes.forEach(cut)
    cutScaffolding(lines, new Set(passes))
  }
  const rest = lines.filter(isOpen)
  const failures = rest.filter(({ text }) => FAIL.test(text))
  for (const line of failures) line.failure = true
  ends(failures, MAX_FAILURES, 5).forEach(keep)
  const totals = rest.filter(({ text }) => TOTALS.test(text))
  ends(totals, 0, totals.length > MAX_TOTALS ? 3 : MAX_TOTALS).forEach(keep)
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
    cut(line)
    passing.add(line)
  })
  const filled = lines.filter((line) => !isBlank(line))
  // From the bottom up, so that a heading is judged after the headings under it.
  for (let at = filled.length - 2; at >= 0; at--) {
    const line = filled[at]!
    if (!isOpen(line) || !passing.has(filled[at + 1]!)) continue
    if (!START.test(line.text) && !headsOnlyPasses(filled, at, passing)) continue
    cut(line)
    passing.add(line)
  }
}

function headsOnlyPasses(lines: Line[], at: number, passing: Set<Line>): boolean {
  const heading = lines[at]!
  const indent = indentOf(heading)
  if (!heading.text.startsWith('▶') && (indent === 0 || severityOf(heading.text) !== 'none')) return false
  let end = at + 1
  for (; end < lines.length && indentOf(lines[end]!) > indent; end++) if (!passing.has(lines[end]!)) return false
  return end > at + 1
}
