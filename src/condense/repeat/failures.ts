/** Finds the lines that name a run's failures, in a form that another run's can be compared with. */
import { READ_LIMIT } from '../alarm.js'
import { indentOf, type Line } from '../line.js'

const TEST_MARK =
  /^[\s│├└─|]*(?:[✗✘✕✖×] |not ok\b(?: -)?|--- FAIL:|FAIL(?:ED)?:?(?= +\S)|\[ +FAILED +\])|(?:\.\.\. (?:FAILED|FAIL|ERROR)| FAILED)$/
/** How runners head the details of one failure: Jest, Mocha, pytest, cargo, go, unittest. */
const SECTION = /^\s*(?:● \S|\d+\) \S|_{3,} .* _{3,}$|-{4} .* stdout -{4}$|=== RUN |(?:FAIL|ERROR): test)/
/** What node:test and TAP put on the line above a test's name. */
const LEAD_IN = /^\s*(?:test at \S+:\d+|# Subtest: )/
const TAP_RESULT = /^\s*(?:not )?ok \d+\b/
/** In TAP, tape and its kin print each test's title as a comment, and many a title has "error" in it. */
const TAP_COMMENT = /^\s*# /
const NUMBERED_TEST = /^\s+\d+\) .*[^:]$/
const POSITION = /:\d+(?::\d+)?(?=[: ])|\(\d+,\d+\)|^\s*\d+:\d+(?= )/g
const DIAGNOSTIC = /(?:\.\w+(?::\d+|\(\d+,\d+\))|^\s*\d+:\d+ ).*\berror\b|^error\[/
const TOTALS =
  /\b\d+ (?:previous )?(?:passed|passing|failed|failing|errors?|problems?|warnings?|failures?)\b|^(?:ℹ|#) \w+ +[\d.]+$|Failed (?:Tests|Suites) \d|^✖ failing tests:|Tests run: \d|^FAILED \(/
const FAILED_COUNT = /\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^(?:ℹ|#) fail +[1-9]|^FAILED \(/
const FILE_HEADING = /^\s?(?:(?:FAIL|PASS|❯) +)?(\S+\.\w+)(?: \(.*)?$/
const TIMING = /\(\d[\d.]* ?m?s\)$|(?<=^\s*[×✓] .*) \d+ms$|(?<=duration_ms:? )[\d.]+|(?<=\t)[\d.]+s$/
/** Numbers that only count lines off: `[2/5]`, `[ 43%]`, `3)`, `not ok 7`, and a log line's time. */
const ORDINAL =
  /\[\d+\/\d+\]|\s*\[ *\d+%\]$|(?<=^\s*)\d+(?=\) )|(?<=^\s*not ok) \d+|^\[?(?:[\d-]{10}[T ])?\d\d:\d\d:\d\d\S*/
/** A structured log record, in JSON or logfmt, and the fields that say when and where it was written. */
const RECORD = /^(?:\{|\w+=).*\b(?:level|severity)"?[:=]/
const STAMP = /\b(?:time|ts|timestamp)"?[:=] ?"?(?:\d{10}|\d{4}-\d\d-\d\d[T ])[\d:.+Z-]*|"pid": ?\d+/g
/** Loggers put those fields first, however long the record is. */
const RECORD_HEAD_CHARS = 200
/** The count of frames that were cut from a quoted stack. One more middleware does not make it another failure. */
const CUT_FRAMES = /(?<=\\n…)\d+ more…/g

export interface Failure {
  line: Line
  /** The heading that says which file it is in, if the line itself does not. */
  heading: Line | undefined
  /** Its text without the runner's mark. */
  name: string
  /** Equal for the same failure in two runs, even if it has moved in its file. */
  identity: string
}

function withoutStamps(text: string): string {
  const head = text.slice(0, RECORD_HEAD_CHARS)
  if (!RECORD.test(head)) return text
  return head.replace(STAMP, (field) => field.replace(/\d.*/, '…')) + text.slice(RECORD_HEAD_CHARS)
}

/** A line without what differs from run to run although nothing has changed. */
export function steady(line: string): string {
  const text = withoutStamps(line.includes('…') ? line.replace(CUT_FRAMES, '') : line)
  return text.length > READ_LIMIT ? text : text.replace(TIMING, '').replace(ORDINAL, '').trimEnd()
}

const matches = (pattern: RegExp, { text }: Line): boolean => text.length <= READ_LIMIT && pattern.test(steady(text))

export const isTotals = (line: Line): boolean => matches(TOTALS, line) && !matches(DIAGNOSTIC, line)

export const isLeadIn = (line: Line): boolean => matches(LEAD_IN, line)

export const startsSection = (line: Line): boolean => matches(SECTION, line) || isLeadIn(line)

/** Failed tests if there are any, else diagnostics, else every line that reports trouble. */
function namingLines(lines: readonly Line[]): Line[] {
  const tap = lines.some(({ text }) => TAP_RESULT.test(text))
  const troubled = lines.filter((line) => line.failure && !isTotals(line) && !(tap && TAP_COMMENT.test(line.text)))
  const mocha = lines.some((line) => matches(/^\s+\d+ failing$/, line))
  const tiers = [
    troubled.filter((line) => matches(TEST_MARK, line)),
    mocha ? lines.filter((line) => NUMBERED_TEST.test(line.text) && indentOf(line) > 2) : [],
    troubled.filter((line) => matches(DIAGNOSTIC, line)),
  ]
  return tiers.find((tier) => tier.length > 0) ?? troubled
}

/** Whether a run names a failed test or a compiler's error, or counts some. A logged error is no verdict. */
export function hasVerdict(lines: readonly Line[]): boolean {
  const names = (line: Line): boolean => matches(TEST_MARK, line) || matches(DIAGNOSTIC, line)
  return lines.some((line) => (line.failure && names(line)) || (!line.routine && matches(FAILED_COUNT, line)))
}

export function failuresOf(lines: readonly Line[]): Failure[] {
  const naming = new Set(namingLines(lines))
  const seen = new Map<string, number>()
  const failures: Failure[] = []
  let lastHeading: Line | undefined
  for (const line of lines) {
    if (naming.has(line)) {
      const heading = indentOf(line) >= 2 ? lastHeading : undefined
      const name = steady(line.text)
        .replace(TEST_MARK, '')
        .replace(/^\s*\) /, '')
        .trim()
        .replace(/\s{2,}/g, ' ')
      // pytest follows a test's name with the start of its error.
      const what = name.replace(/^(\S+::\S+) - .*/, '$1').replace(POSITION, '')
      const key = `${fileOf(heading)} ${what}`
      seen.set(key, (seen.get(key) ?? 0) + 1)
      failures.push({ line, heading, name, identity: `${key} ${seen.get(key)}` })
    }
    if (matches(FILE_HEADING, line)) lastHeading = line
  }
  return failures
}

export function fileOf(heading: Line | undefined): string {
  return FILE_HEADING.exec(steady(heading?.text ?? ''))?.[1] ?? ''
}
