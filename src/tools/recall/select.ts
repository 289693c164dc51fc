import { setImmediate as nextTurn } from 'node:timers/promises'
import { fromUtf16 } from '../../base/binary.js'
import { errorMessage } from '../../base/text.js'
import { withoutLiteralAdvice } from '../pattern-error.js'
import { EVERY_LINE, type LineRange, parseRanges } from './ranges.js'

/** How much is read between turns of the event loop: a few milliseconds of work. */
const SLICE_BYTES = 256 * 1024

export interface RecallFilter {
  lines?: string
  /** A regular expression in ripgrep's syntax. Case counts only if it has an upper-case letter. */
  grep?: string
}

export interface SelectedLine {
  number: number
  /** With the line's terminator, less the `skipBytes` at its start. */
  bytes: Buffer
  skipBytes: number
  /** Where in `bytes` the first match starts, when there is a `grep`. */
  matchAt?: () => number
}

export interface Selection {
  ranges: LineRange[]
  totalLines: number
  selectedLines: number
}

/** Undefined for a line that does not match. */
type Finder = (line: Buffer) => SelectedLine['matchAt']

async function finderFor(pattern: string): Promise<Finder> {
  const { compilePattern, Scanner } = await import('../../search/index.js')
  const { firstSpan } = await import('../../search/pattern/spans.js')
  const program = compilePattern({ pattern, smartCase: true })
  const scanner = new Scanner()
  scanner.begin(program, {})
  return (terminated) => {
    const line = terminated.subarray(0, terminated.at(-1) !== 10 ? Infinity : terminated.at(-2) === 13 ? -2 : -1)
    const block = scanner.reserve(line.length + 1)
    block[line.copy(block)] = 10
    if (scanner.scanBlock(line.length + 1, { firstLine: 1 }) === 0) return undefined
    return () => firstSpan(program, line)?.[0] ?? 0
  }
}

function refusePattern(cause: unknown): never {
  throw new Error(withoutLiteralAdvice(errorMessage(cause)), { cause })
}

/** Passes each line of an original that `filter` selects to `take`, in order. Lines end at `\n`. */
export async function selectLines(
  stored: Buffer,
  filter: RecallFilter,
  take: (line: SelectedLine) => void,
): Promise<Selection> {
  const original = fromUtf16(stored) ?? stored
  const ranges = filter.lines === undefined ? EVERY_LINE : parseRanges(filter.lines)
  const find = filter.grep === undefined ? undefined : await finderFor(filter.grep).catch(refusePattern)
  const selection = { ranges, totalLines: 0, selectedLines: 0 }
  let current = 0
  for (let start = 0, pauseAt = SLICE_BYTES; start < original.length; ) {
    const end = original.indexOf(10, start) + 1 || original.length
    const number = ++selection.totalLines
    while (ranges[current] && ranges[current]!.last < number) current++
    const range = ranges[current]
    if (range && range.first <= number) {
      const skipBytes = range.first === number ? range.skipBytes : 0
      const bytes = original.subarray(Math.min(start + skipBytes, end), end)
      const matchAt = find?.(bytes)
      if (matchAt || !find) {
        selection.selectedLines++
        take({ number, bytes, skipBytes, matchAt })
      }
    }
    start = end
    if (start >= pauseAt) {
      pauseAt = start + SLICE_BYTES
      await nextTurn()
    }
  }
  if (filter.lines !== undefined && ranges[0]!.first > selection.totalLines) {
    throw new Error(`The original has only ${selection.totalLines} lines, so there is nothing at "${filter.lines}".`)
  }
  return selection
}
