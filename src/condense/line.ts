import { READ_LIMIT } from './alarm.js'

/** A longer line is a document or a blob, and is not read as a log record. */
export const MAX_RECORD_CHARS = 100_000

/** One line of the original and what is to become of it. Recognisers and the general path fill it in, in turn. */
export interface Line {
  /** Its 1-based position in the original, as `recall` counts. */
  readonly number: number
  /** The line as it came, without its `\n`. */
  readonly raw: string
  /** What would be shown: the line without its terminator and terminal escapes. */
  text: string
  /** An `open` line is undecided. Nothing but a user's filter overrules an earlier decision. */
  fate: 'open' | 'keep' | 'cut'
  /** Must be shown as it came or not at all, since an edit or a program may depend on its bytes. */
  exact: boolean
  /** `text` is only a part of the line. */
  shortened: boolean
  /** A recogniser has already shortened it as far as is safe. */
  complete: boolean
  /** It reports a failure. */
  failure: boolean
  /** Lines of Winnow's own that follow it, or follow the marker of the gap that it falls in. */
  digest: string[] | undefined
  /** Set for a long log record: its text, split between its fields. */
  fields: string[] | undefined
  /** It only says that all is well: a test passed, or a step was taken. */
  routine: boolean
  /** The line that says what this one belongs to, such as a failed test's name. It is shown whenever this one is. */
  head: Line | undefined
  /** It is the header of a failed test's details. */
  opensBlock: boolean
  /** It is among the details of a failed test, whose header is its `head`. */
  inBlock: boolean
  /** Set on the first line of a compiler's or a linter's finding. */
  sighting: Sighting | undefined
  /** Where the line and its digest stand in the queue for the budget. The lowest is served first. */
  rank: number
  digestRank: number
}

/** A finding of a compiler or a linter, in the terms in which two runs are compared. */
export interface Sighting {
  path: string
  row: number
  message: string
  /** The source that it quotes, or else its column. */
  source: string
  warning: boolean
  lines: Line[]
}

/** What the caller knows beside the output. Both are hints: content decides. */
export interface Hints {
  command: string
  exitCode: number | undefined
  /** For an answer past the limit, how many of its first characters are to be shown unbroken. */
  startChars?: number
}

/** Decides the open lines that it understands, and leaves every other line open. */
export type Recogniser = (lines: Line[], hints: Hints) => void

export function newLine(number: number, raw: string, text = raw): Line {
  return {
    number,
    raw,
    text,
    fate: 'open',
    exact: false,
    shortened: false,
    complete: false,
    failure: false,
    digest: undefined,
    fields: undefined,
    routine: false,
    head: undefined,
    opensBlock: false,
    inBlock: false,
    sighting: undefined,
    rank: 0,
    digestRank: 0,
  }
}

export function keep(line: Line): void {
  if (line.fate === 'open') line.fate = 'keep'
}

/** Keeps a line with its own bytes. One that is coloured from its first byte is for a terminal, and loses the colour. */
export function keepExact(line: Line): void {
  if (line.fate !== 'open') return
  line.fate = 'keep'
  line.exact = true
  if (line.raw.startsWith('\x1b') || line.raw.endsWith('\x1b[m')) return
  line.text = line.raw
  line.shortened = false
}

export function cut(line: Line): void {
  if (line.fate === 'open') line.fate = 'cut'
}

/** Cuts a line that only says that all is well. */
export function cutRoutine(line: Line): void {
  if (line.fate !== 'open') return
  line.fate = 'cut'
  line.routine = true
}

export function addDigest(line: Line, digest: string[]): void {
  line.digest = line.digest ? line.digest.concat(digest) : digest
}

export function isOpen(line: Line): boolean {
  return line.fate === 'open'
}

export function isBlank(line: Line): boolean {
  const last = line.text.charCodeAt(line.text.length - 1)
  return !(last > 0x20 && last < 0x7f) && !/\S/.test(line.text)
}

export function indentOf(line: Line): number {
  return line.text.search(/\S|$/)
}

/** Each unbroken stretch of at least `min` open lines that `parse` understands. */
export function runsOf<Parsed>(lines: Line[], min: number, parse: (line: Line) => Parsed | undefined): Parsed[][] {
  const runs: Parsed[][] = []
  let run: Parsed[] = []
  for (const line of lines) {
    const parsed = line.fate === 'open' && line.text.length <= READ_LIMIT ? parse(line) : undefined
    if (parsed === undefined) {
      if (run.length > 0) run = []
    } else if (run.push(parsed) === min) runs.push(run)
  }
  return runs
}

/** The characters that `lines` take when shown. */
export function sizeOf(lines: readonly Line[]): number {
  let size = 0
  for (const line of lines) size += line.text.length + 1
  return size
}
