/** The lines that say what changed since the last run. They quote the output and count only lines. */

import { PREFIX } from '../../base/marks.js'
import type { Line } from '../line.js'
import { type Failure, fileOf, steady } from './failures.js'

const MAX_LISTED = 12
/** A line of the host's or of Winnow's, found where the last result was not condensed and stands for its output. */
const NOTICE = /^\[(?:winnow\] .*|[a-z ]+(?::.*)?\])$/
const MAX_NAME_CHARS = 200
/** Names compared with each other in search of doubles. */
const MAX_COMPARED = 200

function list(label: string, names: string[], unlisted = 0): string[] {
  const clip = (name: string): string =>
    name.length > MAX_NAME_CHARS ? `${name.slice(0, MAX_NAME_CHARS).replace(/[\ud800-\udbff]$/, '')}…` : name
  const listed = names.slice(0, MAX_LISTED).map((name) => `${PREFIX} ${label}: ${clip(name)}`)
  const more = names.length - listed.length + unlisted
  return more > 0 ? [...listed, `${PREFIX} ${label}: ${more} more lines`] : listed
}

/** Runners name a failure twice, in the list of tests and above its details. The longer form stays. */
function namesOf(failures: readonly Failure[]): string[] {
  const distinct = [...new Map(failures.map((failure) => [fileOf(failure.heading) + failure.name, failure])).values()]
  const others = distinct.length > MAX_COMPARED ? [] : distinct
  return distinct
    .filter(
      ({ name }) => !others.some((other) => other.name.endsWith(` > ${name}`) || other.name.startsWith(`${name} - `)),
    )
    .map(({ heading, name }) => `${fileOf(heading)} ${name}`.trim())
}

/** Whether the run marks this test as passed. Without that, it may just not have got so far. */
function passes({ name }: Failure, passed: ReadonlySet<string>): boolean {
  return passed.has(name.split(' > ').at(-1)!.replace(/ - .*/, ''))
}

const PASSED = /^\s*(?:[✓✔√] |ok(?: \d+)?(?: -)? |--- PASS: )(.*)$|^(.*?) (?:PASSED|\.\.\. ok)$/

function passedNames(lines: readonly Line[]): Set<string> {
  const names = lines.map(({ text }) => PASSED.exec(steady(text))?.slice(1).join(''))
  return new Set(names.flatMap((name) => name?.split(' > ').at(-1)?.trim() ?? []))
}

export function failureSummary(before: Failure[], now: Failure[], lines: readonly Line[]): string[] {
  const [had, has] = [before, now].map((failures) => new Set(failures.map(({ identity }) => identity)))
  const gone = before.filter(({ identity }) => !has!.has(identity))
  const still = now.filter(({ identity }) => had!.has(identity))
  // One that the condenser folded into a digest is no more worth a line now than it was then.
  const stillShown = still.filter(({ line }) => line.fate === 'keep')
  const passed = passedNames(gone.length > 0 ? lines : [])
  return [
    ...list('new', namesOf(now.filter(({ identity }) => !had!.has(identity)))),
    ...list('fixed', namesOf(gone.filter((failure) => passes(failure, passed)))),
    ...list('fixed or not reached', namesOf(gone.filter((failure) => !passes(failure, passed)))),
    ...list('still failing', namesOf(stillShown), still.length - stillShown.length),
  ]
}

/** For output without failures: the lines that were shown last time and are not there now. */
export function goneSummary(shownBefore: readonly Line[], lines: readonly Line[]): string[] {
  const present = new Set(lines.map(({ text }) => steady(text)))
  const gone = shownBefore.filter(({ text }) => !present.has(steady(text)) && !NOTICE.test(text))
  return list(
    'gone',
    gone.map(({ text }) => text.trim()),
  )
}
