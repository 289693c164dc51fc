/** Stack traces that a structured logger has put in a string, with `\n` between the frames. */
import { type Hints, type Line, MAX_RECORD_CHARS, newLine } from './line.js'
import { recogniseStacks } from './recognisers/stack.js'

/** The closing quote is optional, so that a string without one is read once and not from each quote inside it. */
const STRING = /"([^"\\]*(?:\\.[^"\\]*)*)("?)/g
/** The `\n` of `C:\\new` is not one. */
const LINE_BREAK = /\\n(?<=(?<!\\)(?:\\\\)*\\n)/
const MIN_LINES = 4
/** Fewer characters than this are not worth the marker that a shortened line needs. */
const MIN_SAVED_CHARS = 150

/** Leaves of each trace in a kept line the frames that would be kept of a printed one. */
export function foldQuotedStacks(lines: readonly Line[], hints: Hints): void {
  for (const line of lines) {
    if (line.fate !== 'keep' || line.exact || line.text.length > MAX_RECORD_CHARS || !line.text.includes('\\n'))
      continue
    const text = line.text.replace(STRING, (_, content, end) => `"${foldFrames(content, hints)}${end}`)
    if (line.text.length - text.length < MIN_SAVED_CHARS) continue
    line.text = text
    line.shortened = true
  }
}

function foldFrames(content: string, hints: Hints): string {
  const pieces = content.split(LINE_BREAK)
  if (pieces.length < MIN_LINES) return content
  const inner = pieces.map((piece, index) => newLine(index + 1, piece, unescaped(piece)))
  recogniseStacks(inner, hints)
  const shown: string[] = []
  let hidden = 0
  for (const { fate, raw } of inner) {
    hidden = fate === 'cut' ? hidden + 1 : 0
    if (hidden > 1) shown.pop()
    shown.push(hidden > 0 ? `…${hidden} more…` : raw)
  }
  return shown.join('\\n')
}

function unescaped(piece: string): string {
  return piece.replace(/\\([\\"/tr])/g, (_, char) => (char === 't' ? '\t' : char === 'r' ? '' : char))
}
