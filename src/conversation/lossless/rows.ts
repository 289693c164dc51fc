// Takes a result apart into lines, each with its true number. The same code reads a new result and one that was shown
// before, thin numbers and pointers included, so what counts as seen is always read from the text that the model has.

import { PREFIX } from '../../base/marks.js'
import { FOLDER_NOTE } from './paths.js'
import type { Subject } from './subject.js'

/** Stands between a line's number and its text. Unlike a tab or a space, it cannot be taken for indentation. */
const MARK = '→'
const NUMBER_EVERY = 10
/** The ways in which hosts and programs number lines. */
const GUTTERS = [/ *\d{1,9}→/y, / *\d{1,9}\t/y, /\d{1,9}:(?: |$)/y]
/** A host's heading before a numbered read, and its notices after it, take no more lines than this. */
const MAX_HEADING_LINES = 5
const MAX_NOTICE_LINES = 10
const POINTER = /^\[winnow\] (?:output )?lines (\d+)-(\d+): /
const HIT_NUMBER = /^\d{1,9}[:-]/
/** What Pi adds to a read that stops before the end of the file. */
const READ_NOTICE = /^\[(?:\d+ more lines in file|Showing lines \d+).*\]$/

export interface Row {
  /** The line as it is shown. */
  raw: string
  /** Without its line number and its sign. */
  text: string
  /** What a diff or a search puts in front of a file's line, such as `+` or `12-`. */
  sign: string
  /** Its number in the file or output. 0 for a line that is no part of it, such as a host's notice or a pointer. */
  number: number
}

export interface Rows {
  rows: Row[]
  /** Whether the lines show their numbers. */
  isNumbered: boolean
}

const frame = (raw: string): Row => ({ raw, text: raw, sign: '', number: 0 })

/** The lines that a pointer stands for. */
export function pointerRange(line: string): [from: number, to: number] | undefined {
  const match = POINTER.exec(line)
  return match ? [Number(match[1]), Number(match[2])] : undefined
}

/** How many characters at the start of `line` are a number in this form. */
function widthOf(gutter: RegExp, line: string): number {
  gutter.lastIndex = 0
  return gutter.test(line) ? gutter.lastIndex : 0
}

function numberedRows(lines: string[], gutter: RegExp): Row[] {
  const rows: Row[] = []
  let last = -1
  for (const raw of lines) {
    const width = widthOf(gutter, raw)
    if (width === 0) {
      rows.push(frame(raw))
      continue
    }
    let number = 0
    for (let at = 0; at < width; at++) {
      const digit = raw.charCodeAt(at) - 48
      if (digit >= 0 && digit <= 9) number = number * 10 + digit
    }
    const between = rows.length - last - 1
    // Under thin numbers, the lines between two marks are the file's if the count adds up.
    if (between > 0 && gutter === GUTTERS[0] && last >= 0 && number - rows[last]!.number === between + 1) {
      const gap = rows.slice(last + 1)
      if (!gap.some((row) => row.raw.startsWith(PREFIX)))
        for (const [at, row] of gap.entries()) row.number = number - between + at
    }
    last = rows.push({ raw, text: raw.slice(width), sign: '', number }) - 1
  }
  return rows
}

/** Whether numbers run through all of `rows`, so that they are a host's and not the file's own. */
function runsThroughout(rows: Row[]): boolean {
  let [next, numbered, others] = [0, 0, 0]
  for (let at = 0; at < rows.length; at++) {
    const { raw, number } = rows[at]!
    if (number === 0) {
      if (raw.startsWith(PREFIX)) next = 0
      else if (raw !== '') others++
    } else if (next > 0 ? number !== next : numbered === 0 && at > MAX_HEADING_LINES) return false
    else {
      next = number + 1
      numbered++
    }
  }
  return numbered > 0 && others <= MAX_NOTICE_LINES
}

function withNumbers(lines: string[], { numbers }: Subject): Row[] | undefined {
  if (!numbers) return undefined
  const gutters = numbers === 'throughout' ? GUTTERS : GUTTERS.slice(0, 2)
  const first = lines.find((line) => gutters.some((gutter) => widthOf(gutter, line)))
  if (first === undefined) return undefined
  const rows = numberedRows(lines, gutters.find((gutter) => widthOf(gutter, first))!)
  if (numbers === 'throughout') return runsThroughout(rows) ? rows : undefined
  // Where other output stands beside the numbered lines, it must not be lost among the frames.
  return rows.filter(({ number }) => number > 0).length * 2 > rows.length ? rows : undefined
}

function bareRows(lines: string[], { file, firstLine = 1, searches }: Subject): Row[] {
  let end = lines.length - (lines.at(-1) === '' ? 1 : 0)
  if (READ_NOTICE.test(lines[end - 1] ?? '') && lines[end - 2] === '') end -= 2
  let [next, inHunk] = [firstLine, false]
  return lines.map((raw, at) => {
    if (raw.startsWith(FOLDER_NOTE)) return frame(raw)
    if (raw.startsWith(PREFIX)) {
      const [from, to = 0] = pointerRange(raw) ?? []
      // A note on top takes no number. After any other line of Winnow's, such as a gap's, the count is unknown.
      next = from === next ? to + 1 : at === 0 ? next : 0
      return frame(raw)
    }
    if (at >= end || next === 0) return frame(raw)
    // In a file that holds a patch, the signs are the file's own text.
    const isChange = inHunk && file === undefined && /^[-+ ]/.test(raw)
    inHunk = isChange || raw.startsWith('@@') || raw.startsWith('*** Add File')
    const sign = isChange ? raw[0]! : (searches && HIT_NUMBER.exec(raw)?.[0]) || ''
    return { raw, text: raw.slice(sign.length), sign, number: next++ }
  })
}

export function rowsOf(text: string, subject: Subject): Rows {
  const lines = text.split('\n')
  const numbered = withNumbers(lines, subject)
  return { rows: numbered ?? bareRows(lines, subject), isNumbered: numbered !== undefined }
}

/** A numbered row with its number only where a reader needs it: at each end of a stretch, and on every tenth line. */
export function thinned(row: Row, before: Row | undefined, after: Row | undefined): string {
  const { number, text, raw } = row
  if (number === 0) return raw
  const isInside = before?.number === number - 1 && number > 1 && after?.number === number + 1
  // A line that looks numbered, or like one of Winnow's, is only unambiguous behind a number.
  const isPlain = isInside && number % NUMBER_EVERY !== 0 && !widthOf(GUTTERS[0]!, text) && !text.startsWith(PREFIX)
  return isPlain ? text : `${number}${MARK}${text}`
}
