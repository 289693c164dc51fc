/** Diffs, from `git diff`, `git show`, `git log -p` or `diff`. A line is shown exactly or not at all. */

import { PREFIX } from '../../base/marks.js'
import { addDigest, cut, cutRoutine, keepExact, type Line, type Recogniser, runsOf, sizeOf } from '../line.js'

const HUNK = /^@@(@*) -\d+(?:,(\d+))?(?: -[\d,]+)* \+\d+(?:,(\d+))? @@/
const FILE_HEADER =
  /^(?:diff |index |--- |\+\+\+ |(?:new|deleted) file mode |(?:old|new) mode |(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files )/
const PLAIN_RANGE = /^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$/
const PLAIN_BODY = /^(?:[<>](?: |$)|---$|\\ )/
const GENERATED =
  /(?:[-.]lock(?:\.json|\.yaml|b)?|shrinkwrap\.json|\bgo\.sum|\.min\.(?:js|css)|\.(?:js|css)\.map)"?(?:\t|$)/

/** Characters of diff that are shown, unless it is an answer. Past it context goes first, then the ends of the longest files. */
const DIFF_CHARS = 12_000
/** A generated or deleted file whose changes are no longer than this is shown like any other. */
const SMALL_CHANGE_CHARS = 1200
const MIN_FILE_CHARS = 200
/** A line of a minified or generated file. */
const MAX_LINE_CHARS = 2000
/** Times that one and the same edit is shown. */
const SAME_EDITS = 3

interface FileDiff {
  header: Line[]
  /** Each starts with its `@@` line. */
  hunks: Line[][]
}

export const recogniseDiff: Recogniser = (lines, { startChars: room = DIFF_CHARS }) => {
  const files = parseFiles(lines)
  const edits = new Map<string, number>()
  for (const file of files) {
    if (isBulk(file)) cutBulk(file)
    else for (const hunk of file.hunks) cutIfRepeated(hunk, edits)
  }
  const bodies = files.map((file) => file.hunks.flat().filter((line) => line.fate === 'open'))
  const fits = sizeOf(bodies.flat()) <= room
  const wanted = fits ? bodies : bodies.map(withoutFarContext)
  const share = fairShare(wanted.map(sizeOf), room)
  let headerRoom = room / 2
  files.forEach((file, index) => {
    const header = fits && bodies[index]!.length > 0 ? file.header : file.header.filter(isTelling)
    headerRoom -= sizeOf(header)
    if (headerRoom > 0) {
      header.forEach(keepExact)
      if (share >= MIN_FILE_CHARS) keepWithin(wanted[index]!, share)
    }
    file.header.forEach(cut)
    bodies[index]!.forEach(cut)
  })
}

function parseFiles(lines: Line[]): FileDiff[] {
  const files: FileDiff[] = []
  for (let at = 0; at < lines.length; ) {
    const { text } = lines[at]!
    if (!text.startsWith('diff --') && !(text.startsWith('--- ') && lines[at + 1]?.text.startsWith('+++ '))) {
      at++
      continue
    }
    const file: FileDiff = { header: [lines[at++]!], hunks: [] }
    while (at < lines.length && FILE_HEADER.test(lines[at]!.text) && !lines[at]!.text.startsWith('diff ')) {
      file.header.push(lines[at++]!)
    }
    for (let hunk = parseHunk(lines, at); hunk; hunk = parseHunk(lines, at)) {
      file.hunks.push(hunk)
      at += hunk.length
    }
    if (file.hunks.length > 0 || text.startsWith('diff --')) files.push(file)
  }
  return files
}

/** The counts in the `@@` line say where the hunk ends, so that what another command printed next is not taken in. */
function parseHunk(lines: Line[], start: number): Line[] | undefined {
  const match = HUNK.exec(lines[start]?.text ?? '')
  if (!match) return undefined
  let before = match[1] ? Number.POSITIVE_INFINITY : Number(match[2] ?? 1)
  let after = Number(match[3] ?? 1)
  let end = start + 1
  for (; end < lines.length; end++) {
    const sign = lines[end]!.text[0] ?? ' '
    if (sign === '\\') continue
    if ((before <= 0 && after <= 0) || !' +-'.includes(sign)) break
    if (sign !== '+') before--
    if (sign !== '-') after--
  }
  return lines.slice(start, end)
}

function isChange({ text }: Line): boolean {
  return text[0] === '+' || text[0] === '-'
}

/** The header lines that say something which the first does not. */
function isTelling({ text }: Line, index: number): boolean {
  return index === 0 || !/^(?:index |--- |\+\+\+ |similarity )/.test(text)
}

function isBulk({ header, hunks }: FileDiff): boolean {
  const bulk = header.some(({ text }) => GENERATED.test(text) || text.startsWith('+++ /dev/null'))
  return bulk && sizeOf(hunks.flat().filter(isChange)) > SMALL_CHANGE_CHARS
}

function cutBulk({ hunks }: FileDiff): void {
  const body = hunks.flat()
  const count = (sign: string): number => body.filter(({ text }) => text[0] === sign).length
  body.forEach(cutRoutine)
  addDigest(body[0]!, [`${PREFIX} ${count('+')} lines added, ${count('-')} removed`])
}

function cutIfRepeated(hunk: Line[], edits: Map<string, number>): void {
  const edit = hunk
    .filter(isChange)
    .map(({ raw }) => raw)
    .join('\n')
  const times = (edits.get(edit) ?? 0) + 1
  edits.set(edit, times)
  if (times <= SAME_EDITS) return
  hunk.forEach(cut)
  if (times === SAME_EDITS + 1) addDigest(hunk[0]!, [`${PREFIX} an edit shown above; its further repeats are cut too`])
}

function withoutFarContext(body: Line[]): Line[] {
  const changed = (index: number): boolean => body[index] !== undefined && isChange(body[index])
  return body.filter((line, index) => line.text[0] === '@' || changed(index) || changed(index + 1))
}

/** The largest size that every file can be given, where a file that needs less leaves the rest to the others. */
function fairShare(sizes: number[], room: number): number {
  let left = room
  for (const [index, size] of sizes.sort((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index)
    if (size > share) return share
    left -= size
  }
  return room
}

function keepWithin(body: Line[], room: number): void {
  let left = room
  for (const line of body) {
    if (line.raw.length > MAX_LINE_CHARS) continue
    left -= line.text.length + 1
    if (left < 0) return
    keepExact(line)
  }
}

/** What `diff` prints without `-u`. Changed lines that read alike are still each a change. */
export const recognisePlainDiff: Recogniser = (lines) => {
  let left = DIFF_CHARS
  for (const run of runsOf(lines, 2, (line) =>
    PLAIN_RANGE.test(line.text) || PLAIN_BODY.test(line.text) ? line : undefined,
  )) {
    if (!PLAIN_RANGE.test(run[0]!.text)) continue
    for (const line of run) {
      left -= line.text.length + 1
      if (left < 0) return
      keepExact(line)
    }
  }
}
