/** JSON documents, on one line or many. Everything is kept but the usual items of long lists. JSON Lines are a log. */

import { PREFIX } from '../../../base/marks.js'
import { listWithin } from '../../collections.js'
import { addDigest, cut, isOpen, keep, type Line, type Recogniser, sizeOf } from '../../line.js'
import { foldDeep } from './depth.js'
import { type JsonNode, JsonReader } from './parse.js'
import { type Omission, type Selection, select } from './select.js'

const OPENING = /^(?:\{\s*(?:"|$)|\[\s*(?:[[{"]|-?\d+,|$))/
const MIN_CHARS = 2000
/** The tree of a larger document would take too much memory, so it is treated as text. */
const MAX_CHARS = 12 * 2 ** 20
/** Characters of one document that are kept without further thought. */
const KEPT_CHARS = 24_000
const REMARK_CHARS = 5000
/** More one-line documents than this are JSON Lines. */
const MAX_DOCUMENTS = 5

export const recogniseJson: Recogniser = (lines, { startChars = 0 }) => {
  const starts = lines.filter((line) => '{['.includes(line.text[0] ?? ' ') && isOpen(line) && OPENING.test(line.text))
  const long = starts.filter(({ text }) => text.length >= MIN_CHARS && text.length <= MAX_CHARS)
  if (long.length <= MAX_DOCUMENTS) for (const line of long) foldOneLine(line, startChars / long.length)
  if (starts.some(({ text }) => text.length <= 2) && sizeOf(lines) <= MAX_CHARS) foldPrinted(lines)
}

function selectFrom(text: string, node: JsonNode, last: Line, shownUpTo = 0): Omission[] {
  const selection: Selection = { shownUpTo, omissions: [], remarks: [] }
  select(text, node, selection)
  const remarks = selection.remarks.map((remark) => `${PREFIX} ${remark}`)
  if (remarks.length > 0) addDigest(last, [listWithin(remarks, REMARK_CHARS, '\n')])
  return foldDeep(text, node, selection.omissions).filter(({ end }) => end > shownUpTo)
}

function foldOneLine(line: Line, startChars: number): void {
  const node = new JsonReader(line.text).read(0)
  if (!node) return
  const omissions = selectFrom(line.text, node, line, startChars)
  let shown = ''
  let from = 0
  for (const { start, end, count } of omissions) {
    shown += `${line.text.slice(from, start)}…${count} more…`
    from = end
  }
  line.text = shown + line.text.slice(from)
  line.shortened ||= omissions.length > 0
  line.complete = line.text.length <= KEPT_CHARS
  keep(line)
}

/** Documents printed over many lines. Several in a row, as from `jq '.[]'`, are one list. */
function foldPrinted(lines: Line[]): void {
  const text = lines.map((line) => line.text).join('\n')
  const reader = new JsonReader(text)
  for (let at = 0, offset = 0; at < lines.length; ) {
    const documents: JsonNode[] = []
    const opens = lines[at]!.text.length <= 2 && OPENING.test(lines[at]!.text) && isOpen(lines[at]!)
    reader.at = offset
    for (let node = opens && reader.read(offset); node; node = text[node.end + 1] === '{' && reader.read(node.end)) {
      documents.push(node)
    }
    const [first, start] = [at, offset]
    const end = documents.at(-1)?.end ?? reader.at
    do offset += lines[at++]!.text.length + 1
    while (at < lines.length && offset < end)
    const own = lines.slice(first, at)
    if (documents.length === 0 || end - start < MIN_CHARS || hasHoles(own)) continue
    const list = { key: '', start, value: start, end, children: documents }
    decide(own, start, selectFrom(text, documents.length === 1 ? documents[0]! : list, own.at(-1)!))
  }
}

/** What the sieve left of a huge document may parse by chance, and counts made from it would be wrong. */
function hasHoles(lines: Line[]): boolean {
  return lines.at(-1)!.number - lines[0]!.number !== lines.length - 1
}

/** Cuts the lines that lie wholly within an omission. `start` is the offset of the first. */
function decide(lines: Line[], start: number, omissions: Omission[]): void {
  let offset = start
  let next = 0
  for (const line of lines) {
    const end = offset + line.text.length
    while (next < omissions.length && omissions[next]!.end < end - 1) next++
    const omission = omissions[next]
    if (omission && (omission.start <= offset || !line.text.slice(0, omission.start - offset).trim())) cut(line)
    offset = end + 1
  }
  const rest = lines.filter(isOpen)
  if (sizeOf(rest) <= KEPT_CHARS) rest.forEach(keep)
  else keep(lines.at(-1)!)
}
