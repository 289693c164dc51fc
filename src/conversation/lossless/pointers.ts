// Chooses which of the lines that the model has already seen are worth a pointer, and words it.
import { PREFIX } from '../../base/marks.js'
import type { Row } from './rows.js'
import type { Run, Source, Sources } from './sources.js'
import type { Subject } from './subject.js'

/** A pointer takes about 25 tokens, and some attention. It must stand for several times that. */
const MIN_CHARS = 200
const MIN_LINES = 5
/** So much text is worth a pointer whatever the number of lines. It is also the least for a run from another file. */
const AMPLE_CHARS = 450
const MAX_POINTERS = 16
/** A result of which pointers would spare less than this is easier to read whole. */
const MIN_SHARE = 0.05
/** Beyond a few, each pointer must stand for this many lines on average, or the result would be mostly fragments. */
const FEW_POINTERS = 3
const LINES_PER_POINTER = 8

/** Rows `start` to `end` of a result, and the line that stands for them. */
export interface Pointer {
  start: number
  end: number
  chars: number
  line: string
}

export interface Target {
  rows: Row[]
  subject: Subject
  /** Whether the rows' numbers are those of a file, and not places in the output. */
  inFile: boolean
  /** Set if only the two ends of the result may be left out. */
  endsOnly: boolean
  /** The labels of texts that are not known yet, but will stand before this result. */
  ahead: string[]
}

function ordinal(count: number): string {
  const suffix = count % 100 >= 11 && count % 100 <= 13 ? undefined : ['th', 'st', 'nd', 'rd'][count % 10]
  return count === 1 ? 'last' : `${count}${suffix ?? 'th'} last`
}

function wording({ rows, inFile }: Target, { start, length, source, at }: Run, age: number): string {
  const [own, theirs] = [rows[start]!, source.rows[at]!]
  const range = (first: number): string => `lines ${first}-${first + length - 1}`
  const place = own.number === theirs.number ? '' : `${range(theirs.number)} `
  const form = own.sign.length > 1 ? 'numbered on from the line above' : `each with the sign "${own.sign}"`
  const signs = own.sign === theirs.sign || own.sign === '' ? '' : `, but ${form}`
  return `${PREFIX} ${inFile ? '' : 'output '}${range(own.number)}: same as ${place}in the ${ordinal(age)} ${source.label}${signs}`
}

const nameOf = (path: string): string => path.replace(/^.*[\\/:]/, '')

function isOtherFile({ file }: Subject, source: Source): boolean {
  return file !== undefined && source.file !== undefined && nameOf(file) !== nameOf(source.file)
}

/** The part of a run that a pointer may stand for. A line is still shown wherever the run borders on other text. */
function hiddenPart({ rows, subject, endsOnly }: Target, run: Run): Run | undefined {
  const { start, source, at } = run
  let end = start + run.length
  const [atStart, atEnd] = [!rows[start - 1]?.number, !rows[end]?.number]
  if (endsOnly && !atStart && !atEnd) return undefined
  // Lines are easy to find in a read of the same file, or under the same numbers. Others are found by their first words.
  const isInPlace = source.label === subject.label || rows[start]!.number === source.rows[at]!.number
  // A host that numbers a read itself takes one with no lines for an empty file.
  const needsHead = endsOnly ? atEnd : !(atStart && isInPlace)
  const head = !needsHead ? 0 : isInPlace || /\w{3}/.test(rows[start]!.text) ? 1 : 2
  if (!atEnd) end--
  if (subject.searches && rows[end]?.sign) {
    // The hits that follow need their file's name.
    const heading = rows.slice(start, end).findLastIndex(({ sign, text }) => !sign && text !== '--')
    if (heading >= 0) end = start + heading
  }
  const length = end - start - head
  return length > 0 ? { ...run, start: start + head, at: at + head, length } : undefined
}

function pointerFor(target: Target, run: Run, sources: Sources): Pointer | undefined {
  const hidden = hiddenPart(target, run)
  if (!hidden) return undefined
  const [start, end] = [hidden.start, hidden.start + hidden.length]
  let chars = 0
  for (let at = start; at < end; at++) chars += target.rows[at]!.text.trim().length + 1
  const isEnough = chars >= MIN_CHARS && hidden.length >= MIN_LINES && !isOtherFile(target.subject, run.source)
  if (!isEnough && chars < AMPLE_CHARS) return undefined
  const age = sources.age(run.source) + target.ahead.filter((label) => label === run.source.label).length
  return { start, end, chars, line: wording(target, hidden, age) }
}

/** In the order of the rows. None if the result is better sent whole. */
export function pointersFor(target: Target, sources: Sources): Pointer[] {
  const { rows } = target
  const found: Pointer[] = []
  for (let at = 0, floor = 0; at < rows.length; at++) {
    const run = sources.longestRun(rows, at, floor)
    const pointer = run && pointerFor(target, run, sources)
    if (pointer) {
      found.push(pointer)
      floor = run.start + run.length
    }
    if (run) at = run.start + run.length - 1
  }
  if (found.length === 0) return found
  const chosen = found.sort((a, b) => b.chars - a.chars).slice(0, MAX_POINTERS)
  const sum = (of: (pointer: Pointer) => number): number => chosen.reduce((total, pointer) => total + of(pointer), 0)
  const isFragments =
    chosen.length > FEW_POINTERS && sum(({ start, end }) => end - start) < chosen.length * LINES_PER_POINTER
  const size = rows.reduce((total, { text }) => total + text.length + 1, 0)
  return isFragments || sum(({ chars }) => chars) < size * MIN_SHARE ? [] : chosen.sort((a, b) => a.start - b.start)
}
