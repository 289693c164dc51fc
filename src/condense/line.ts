/** One line of the original and what is to become of it. Recognisers and the general path fill it in, in turn. */
export interface Line {
  /** Its 1-based position in the original, as `recall` counts. */
  readonly number: number
  /** What would be shown: the line without its terminator and terminal escapes. */
  text: string
  /** An `open` line is undecided. Nothing but a user's filter overrules an earlier decision. */
  fate: 'open' | 'keep' | 'cut'
  /** Must be shown as it came or not at all, since an edit or a program may depend on its bytes. */
  exact: boolean
  /** `text` is only a part of the line. */
  shortened: boolean
  /** It reports a failure. */
  failure: boolean
  /** Lines of Winnow's own that follow it, or follow the marker of the gap that it falls in. */
  digest: string[] | undefined
}

/** What the caller knows beside the output. Both are hints: content decides. */
export interface Hints {
  command: string
  exitCode: number | undefined
}

/** Decides the open lines that it understands, and leaves every other line open. */
export type Recogniser = (lines: Line[], hints: Hints) => void

export function newLine(number: number, text: string): Line {
  return { number, text, fate: 'open', exact: false, shortened: false, failure: false, digest: undefined }
}

export function keep(line: Line): void {
  if (line.fate === 'open') line.fate = 'keep'
}

export function cut(line: Line): void {
  if (line.fate === 'open') line.fate = 'cut'
}

export function addDigest(line: Line, digest: string[]): void {
  line.digest = line.digest ? line.digest.concat(digest) : digest
}

export function isOpen(line: Line): boolean {
  return line.fate === 'open'
}

export function isBlank(line: Line): boolean {
  return !/\S/.test(line.text)
}

export function indentOf(line: Line): number {
  return line.text.search(/\S|$/)
}

/** The characters that `lines` take when shown. */
export function sizeOf(lines: readonly Line[]): number {
  let size = 0
  for (const line of lines) size += line.text.length + 1
  return size
}
