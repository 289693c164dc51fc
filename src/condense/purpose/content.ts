/** What an output's own text says about its purpose, for when the command does not. Only samples of it are read. */
import { isVerdict } from '../alarm.js'
import { hasCiMarks } from '../ci/marks.js'
import type { Hints } from '../line.js'
import { isActivity } from '../recognisers/activity.js'
import { isPassText, isTotalsText } from '../recognisers/tests.js'
import { stripEscapes } from '../terminal.js'

const TIMED_LINE =
  /^.{0,40}?(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|\b\d\d:\d\d:\d\d\b)|^\W{0,2}(?:INFO|DEBUG|WARN|ERROR)\b|^\{.*"(?:level|severity|levelname)":/
const LEVELLED_LINE =
  /^.{0,50}?\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR)\b|^\{(?=.*"(?:msg|message|event)":).*"(?:level|severity|levelname)":/
const DIAGNOSTIC = /^\S+(?::\d+|\(\d+,\d+\)):? (?:fatal )?(?:error|warning)\b|^(?:error|warning)(?:\[\w+\])?: /
const SAMPLE_CHARS = 6000
const LAST_LINES = 15
/** With fewer lines than this, such as one of JSON, the share that looks like noise means nothing. */
const MIN_LINES = 10

/** The lines that are not blank at the start, in the middle and at the end of `output`. */
function sampleOf(output: string): string[] {
  const starts = [0, (output.length - SAMPLE_CHARS) >> 1, output.length - SAMPLE_CHARS]
  const parts = output.length <= 3 * SAMPLE_CHARS ? [output] : starts.map((at) => output.slice(at, at + SAMPLE_CHARS))
  return parts
    .flatMap((part) => stripEscapes(part).split(/[\r\n]+/))
    .filter((line) => /\S/.test(line))
    .map((line) => line.slice(0, 400))
}

function shareOf(lines: string[], test: (line: string) => boolean): number {
  return lines.filter(test).length / lines.length
}

/** A stray NUL in a log is not a format: with `-z` and `-print0` they outnumber the line ends. */
export function hasNulSeparators(output: string): boolean {
  const start = output.slice(0, 8192)
  return start.includes('\0') && start.split('\0').length > start.split('\n').length
}

/** Whether it is the log of a CI job, or most of its lines start with a time or a level. */
export function isTimedLog(output: string): boolean {
  return hasCiMarks(output) || shareOf(sampleOf(output), (line) => TIMED_LINE.test(line)) > 0.5
}

/** Whether it is beyond doubt from a CI job, a test run, a build, an install or a server. */
export function isPlainlyNoise(output: string, { command, exitCode }: Hints): boolean {
  if (hasCiMarks(output)) return true
  const lines = sampleOf(output)
  if (lines.length < MIN_LINES) return false
  const failed = Boolean(exitCode)
  // A log that no command printed is a tool's reply to someone who asked for it.
  const isCommand = command !== '' || exitCode !== undefined
  if (isCommand && shareOf(lines, (line) => LEVELLED_LINE.test(line)) > 0.9) return true
  if (isCommand && shareOf(lines, (line) => line === lines[lines.length >> 1]) > 0.9) return true
  // A script's own ticks have no totals.
  const isTestRun = failed || lines.slice(-LAST_LINES).some(isTotalsText)
  if (isTestRun && shareOf(lines, isPassText) > 0.4) return true
  return shareOf(lines, isActivity) > 0.5 || (failed && shareOf(lines, (line) => DIAGNOSTIC.test(line)) > 0.15)
}

/** Whether output too long to show is better read as a log, for what went wrong, than from its start. */
export function readsAsLog(output: string, failed: boolean): boolean {
  if (/^\s*[[{]\s*(?:\n|["{[].{2000})/.test(output.slice(0, 3000))) return false
  if (failed || isTimedLog(output)) return true
  return sampleOf(output).slice(-LAST_LINES).some(isVerdict) || hasTracesOfBuild(output)
}

/** Whether it ends in the totals of a test run, or a fair part of it is passing tests, build steps and diagnostics. */
export function hasTracesOfBuild(output: string): boolean {
  const lines = sampleOf(output)
  if (lines.slice(-LAST_LINES).some(isTotalsText)) return true
  return shareOf(lines, (line) => isPassText(line) || isActivity(line) || DIAGNOSTIC.test(line)) > 0.15
}
