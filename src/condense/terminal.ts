import { severityOf } from './alarm.js'
import { type Line, newLine } from './line.js'

/** Colours and cursor moves, titles and hyperlinks, and character-set switches. */
const ESCAPES = /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b]{0,2048}(?:\x07|\x1b\\)|[()][0-9A-B]|[=>78])/g
/** A carriage return, a run of backspaces, or a move to the first column: each starts a redraw. */
const REDRAW = /\r|\x08+|\x1b\[[01]?G/
const CONTROL = /[\r\x08\x1b]|\^\[\[/
/** The start of a colour code as `gh` and `cat -v` spell it. */
const SPELT_ESCAPE = /\^\[(?=\[[\d;?]{0,32}[A-Za-z])/g
/** Kinds of frame that are kept from one redrawn line. */
const MAX_FRAMES = 20

export function stripEscapes(text: string): string {
  return text.includes('\x1b') ? text.replace(ESCAPES, '') : text
}

/** A line as a terminal would leave it. `raw` has no `\n`; the `\r` of a `\r\n` is not a redraw. */
export function readLine(number: number, raw: string): Line {
  if (!CONTROL.test(raw)) return newLine(number, raw)
  const { shown, dropped } = lastFrames(raw.replace(SPELT_ESCAPE, '\x1b'))
  const line = newLine(number, raw, shown.join('\n'))
  line.shortened = dropped
  return line
}

/** Of each run of frames that differ only in numbers and bars, the last; a message between frames is its own run. */
function lastFrames(raw: string): { shown: string[]; dropped: boolean } {
  const shown: string[] = []
  let previous: string | undefined
  let count = 0
  for (const frame of framesOf(raw)) {
    count++
    const kind = frame.replace(/\d[\d.,:]*\s?[A-Za-z/]{0,6}|[^A-Za-z\u00c0-\u1fff\u3040-\ud7ff]/g, '').slice(0, 12)
    const full = shown.length >= MAX_FRAMES
    const replaces = (kind === previous || full) && (shown.length >= 2 * MAX_FRAMES || isRoutine(shown.at(-1)!))
    shown[replaces ? shown.length - 1 : shown.length] = frame
    previous = kind
  }
  return { shown: count > 1 ? shown.map((frame) => frame.trimEnd()) : shown, dropped: shown.length < count }
}

function isRoutine(frame: string): boolean {
  return severityOf(frame) === 'none'
}

function* framesOf(raw: string): Generator<string> {
  const redraw = new RegExp(REDRAW, 'g')
  for (let start = 0; start < raw.length; ) {
    const match = redraw.exec(raw)
    const frame = stripEscapes(raw.slice(start, match?.index))
    if (/\S/.test(frame)) yield frame
    start = match ? redraw.lastIndex : raw.length
  }
}
