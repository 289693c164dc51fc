// Says a result more briefly with nothing lost: `tidy` drops what its layout repeats, and `dedupe` what the model has
// already seen. The text of a source line never changes, since agents quote it to edit.
import { contentId } from '../../base/content-id.js'
import { PREFIX } from '../../base/marks.js'
import { fileOf, requestOf } from '../calls.js'
import type { View } from '../seen.js'
import type { Call } from '../types.js'
import { compactJson } from './json.js'
import { FOLDER_MARK, groupHits, nameFoldersOnce } from './paths.js'
import { type Pointer, pointersFor, type Target } from './pointers.js'
import { pointerRange, type Row, rowsOf, thinned } from './rows.js'
import { labelsOf, Sources, sourcesIn, writtenBy } from './sources.js'
import { type Subject, shortPath, subjectOf } from './subject.js'

/** Results that are looked back over for a pointer that the model is now asking about: a few calls made together. */
const RECENT_RESULTS = 5

export interface Levers {
  tidy: boolean
  /** What the model has seen, if `dedupe` is on. */
  context: View | undefined
  bareReads: boolean | undefined
}

export interface Brief {
  /** The result after `tidy` alone. */
  tidied: string
  /** The same with pointers, if there are any. `isEcho` if they only name what this very call wrote. */
  pointed?: { text: string; isEcho: boolean } | undefined
}

/** The layouts that do not depend on line numbers. It is safe on condensed text, whose markers it leaves alone. */
export function tidyLayout(text: string, { quotable, searches, file }: Subject): string {
  if (file !== undefined) return text
  const lines = quotable ? text.split('\n') : compactJson(text.split('\n'))
  const grouped = searches ? groupHits(lines) : lines
  return (quotable ? grouped : nameFoldersOnce(grouped)).join('\n')
}

/** An edit's confirmation repeats the path that the call gave, which is often most of it. */
function withoutPathEcho(text: string, call: Call): string {
  const file = call.kind === 'edit' && !text.includes('\n') ? fileOf(call) : undefined
  return file && shortPath(file) !== file ? text.replaceAll(file, () => FOLDER_MARK + shortPath(file)) : text
}

function render(rows: Row[], pointers: Pointer[], isThin: boolean): string {
  const shown: Row[] = []
  let at = 0
  for (const { start, end, line } of [...pointers, { start: rows.length, end: 0, line: undefined }]) {
    for (; at < start; at++) shown.push(rows[at]!)
    if (line) shown.push({ raw: line, text: line, sign: '', number: 0 })
    at = end
  }
  return shown.map((row, at) => (isThin ? thinned(row, shown[at - 1], shown[at + 1]) : row.raw)).join('\n')
}

/** Whether the model has just been given a pointer for some of these lines, and is now asking for them. */
function isAskedAgain(
  call: Call,
  output: string,
  { rows, subject }: Target,
  pointers: Pointer[],
  levers: Levers,
): boolean {
  const request = requestOf(call)
  const isWanted = ([from, to]: [number, number]): boolean =>
    pointers.some(({ start, end }) => rows[start]!.number <= to && rows[end - 1]!.number >= from)
  for (const exchange of levers.context!.exchanges.slice(-RECENT_RESULTS).reverse()) {
    const lines = exchange.text.includes(PREFIX) ? exchange.text.split('\n') : []
    const ranges = lines.map(pointerRange).filter((range) => range !== undefined)
    const { file, label } = subjectOf(exchange, levers.bareReads)
    // If the output has changed since, the call was made to see that change.
    if (exchange.request === request) return ranges.length > 0 && exchange.text.includes(contentId(output))
    if (file && label === subject.label) return ranges.some(isWanted)
    if (!file && ranges.length === 0) break
  }
  return false
}

function echoPointers(call: Call, target: Target): Pointer[] {
  const sources = new Sources()
  for (const text of writtenBy(call)) sources.add(text)
  return pointersFor(target, sources)
}

export function briefly(call: Call, output: string, levers: Levers): Brief {
  const subject = subjectOf(call, levers.bareReads)
  const original = rowsOf(output, subject)
  const { isNumbered } = original
  const laidOut = levers.tidy && !isNumbered ? withoutPathEcho(tidyLayout(output, subject), call) : output
  const { rows } = laidOut === output ? original : rowsOf(laidOut, subject)
  const isThin = levers.tidy && isNumbered
  const tidied = isThin ? render(rows, [], true) : laidOut
  // The output's own lines could be taken for pointers.
  if (!isNumbered && (output.startsWith(PREFIX) || output.includes(`\n${PREFIX}`))) return { tidied }

  const target = {
    rows,
    subject,
    inFile: isNumbered || subject.firstLine !== undefined,
    endsOnly: call.firstLine !== undefined,
    ahead: call.kind === 'edit' ? [] : (levers.context?.ahead.flatMap(labelsOf) ?? []),
  }
  const isEcho = call.kind === 'edit'
  let pointers: Pointer[] = []
  if (isEcho) pointers = levers.tidy ? echoPointers(call, target) : []
  else if (levers.context) {
    pointers = pointersFor(target, sourcesIn(levers.context.exchanges, levers.bareReads))
    if (pointers.length > 0 && isAskedAgain(call, output, target, pointers, levers)) pointers = []
  }
  return { tidied, pointed: pointers.length > 0 ? { text: render(rows, pointers, isThin), isEcho } : undefined }
}
