/** Compilers and linters. Each kind of finding is shown once in full, with the other places where it occurs. */

import { PREFIX } from '../../../base/marks.js'
import { groupBy, listWithin } from '../../collections.js'
import { addDigest, cut, isBlank, keep, type Line, type Recogniser, sizeOf } from '../../line.js'
import { type Finding, isExcerpt, isRemark, parseFindings } from './parse.js'
import { describePlaces, PARTICULARS } from './places.js'

const SYSTEM_PATH =
  /^(?:In file included from | +from )?\/(?:usr\/(?:local\/)?(?:include|lib)|opt\/homebrew|Library|Applications|rustc)\//
/** Characters for messages and places. Past it, only the files are named. */
const FINDING_CHARS = 18_000
/** Characters for excerpts of source, which errors get first. */
const EXCERPT_CHARS = 4000
const PLACES_CHARS = 8000
/** An error that occurs no more often than this is shown each time. */
const FEW_ERRORS = 3
const FEW_MESSAGES = 8
/** A name that a message gives without quotes, as javac and go do. */
const IDENTIFIER =
  /(?<![\w/[-])(?:[A-Za-z][a-z\d]+(?:[A-Z_.]\w+)+|[A-Z]\w+(?= cannot| and|$)|int|long|float|double|char|bool(?:ean)?|string)\b(?![/:\]-])/g
/** Up to this many sections, such as the rounds of a shell loop, each shows its own errors. */
const MAX_SECTIONS = 30
const MAX_NOTES = 2
const MAX_CALLERS = 10

export const recogniseDiagnostics: Recogniser = (lines) => {
  const kinds = kindsOf(parseFindings(lines)).sort(
    (a, b) => Number(a[0]!.warning) - Number(b[0]!.warning) || a.length - b.length,
  )
  const placesRoom = Math.max(600, PLACES_CHARS / Math.max(3, kinds.filter((kind) => kind.length > 5).length))
  const unnamed: Finding[] = []
  let size = 0
  for (const kind of kinds) {
    const count = size > FINDING_CHARS ? 0 : kind[0]!.warning || kind.length > FEW_ERRORS ? 1 : kind.length
    const shown = kind.slice(0, count)
    const others = kind.slice(count)
    for (const finding of shown) size += show(finding, size < EXCERPT_CHARS)
    if (count === 0) for (const finding of others) unnamed.push(finding)
    else if (others.length > 0) {
      const digest = describePlaces(kind[0]!, others, placesRoom)
      addDigest(kind[0]!.body.at(-1) ?? kind[0]!.head.at(-1)!, digest)
      size += digest.join('').length
    }
  }
  for (const kind of kinds) hide(kind)
  for (const finding of kinds.flat()) link(finding)
  if (unnamed.length > 0) nameFiles(unnamed)
}

/** Findings that differ only in names and numbers are one kind, unless there are so few messages that each is shown. */
function kindsOf(findings: Finding[]): Finding[][] {
  const sectionOf = ({ head, warning }: Finding): number | undefined => (warning ? undefined : head[0]!.head?.number)
  const bySection = new Set(findings.map(sectionOf)).size <= MAX_SECTIONS
  const keyOf = (finding: Finding): string =>
    `${bySection && sectionOf(finding)} ${finding.message.replace(PARTICULARS, '').replace(IDENTIFIER, '')}`
  const kinds = [...groupBy(findings, keyOf).values()]
  return kinds.flatMap((kind) => (isLog(kind) ? [] : apart(kind)))
}

/** Splits off the messages of a kind that deserve their own place: each of a few errors, or a rare one among repeats. */
function apart(kind: Finding[]): Finding[][] {
  const { warning } = kind[0]!
  const messages = [...groupBy(kind, ({ message }) => (warning ? message.replace(/\d+/g, '') : message)).values()]
  if (!warning && messages.length <= FEW_MESSAGES) return messages
  const rare = messages.filter((same) => same.length <= Math.min(FEW_ERRORS, kind.length / 10))
  if (rare.length > FEW_MESSAGES || rare.flat().length > kind.length / 5) return [kind]
  const taken = new Set(rare.flat())
  return [kind.filter((finding) => !taken.has(finding)), ...rare]
}

/** A logger that prints its caller gives the same place again and again. */
function isLog(kind: Finding[]): boolean {
  const places = new Set(kind.map(({ path, row }) => `${path}:${row}`))
  return kind.length > 10 * places.size && !/^\W?(?:fatal |warning|error)/.test(kind[0]!.message)
}

/** Ties the lines of a finding to its first, and that to the name of its file. */
function link({ head, heading, leadIn, body, notes, path, row, message, warning }: Finding): void {
  const first = head[0]!
  const details = [...head.slice(1), ...body, ...notes.flatMap((note) => [...note.head, ...note.body])]
  first.head = heading ?? first.head
  if (!first.inBlock) for (const line of details) line.head = first
  const quoted = body.find((line, at) => isExcerpt(body, at) && /[a-z]/i.test(line.text))?.text.replace(/^[ \d]*\|/, '')
  const source = quoted ?? /\d[:,](\d+)/.exec(head.at(-1)!.text)?.[1] ?? ''
  first.sighting = { path, row: Number(row), message, source, warning, lines: [...leadIn, first, ...details] }
}

/** Returns the characters that it took. */
function show(finding: Finding, inFull: boolean): number {
  const { head, heading, leadIn, notes, warning } = finding
  const body = finding.suggests ? [] : finding.body
  head[0]!.failure = !warning
  const explanation = body.filter((_, at) => (inFull && !warning) || !isExcerpt(body, at))
  const remarks = notes.filter(({ path }, at) => at < MAX_NOTES || (!SYSTEM_PATH.test(path) && notes.length <= 8))
  const lines = [
    ...(heading ? [heading] : []),
    ...leadIn.filter(({ text }) => !SYSTEM_PATH.test(text)),
    ...head,
    ...(inFull && warning ? body.slice(0, 5) : []),
    ...explanation.filter((line) => !isBlank(line)).slice(0, 30),
    ...remarks.flatMap((note) => note.head),
  ]
  lines.forEach(keep)
  return sizeOf([...new Set(lines)])
}

/** Cuts what is left of the findings of one kind. A line of a body that is neither source nor a repeat stays open. */
function hide(kind: Finding[]): void {
  const seen = new Set<string>()
  const callers = new Set<string>()
  for (const finding of kind) {
    finding.head[0]!.failure = !finding.warning
    if (finding.heading) cut(finding.heading)
    // An error inside a library's template is the fault of the line that used it.
    if (!finding.warning && SYSTEM_PATH.test(finding.path)) for (const line of finding.leadIn) keepIfNew(line, callers)
    for (const { leadIn, head, body } of [finding, ...finding.notes]) {
      leadIn.forEach(cut)
      head.forEach(cut)
      body.forEach((line, at) => {
        const wording = finding.warning ? line.text.replace(PARTICULARS, '') : line.text
        if (finding.suggests || isExcerpt(body, at) || isRemark(line) || seen.has(wording)) cut(line)
        seen.add(wording)
      })
    }
  }
}

function keepIfNew(line: Line, seen: Set<string>): void {
  if (SYSTEM_PATH.test(line.text) || seen.has(line.text) || seen.size >= MAX_CALLERS) return
  keep(line)
  seen.add(line.text)
}

function nameFiles(findings: Finding[]): void {
  const files = [...groupBy(findings, ({ path }) => path)].map(([path, found]) => `${path} (${found.length})`)
  const last = findings.map(({ head }) => head[0]!).reduce((a, b): Line => (a.number > b.number ? a : b))
  addDigest(last, [`${PREFIX} ${findings.length} findings of other kinds: ${listWithin(files, PLACES_CHARS / 2)}`])
}
