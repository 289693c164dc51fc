import { gapMarker, shortenedMarker, withoutFalseMarks } from '../base/marks.js'
import { estimateTokens } from '../tokens/estimate.js'
import { echoesIn } from './echoes.js'
import { type Line, sizeOf } from './line.js'

/** A marker takes about 13 tokens, so a gap that hides little more than that is not worth its reader's doubt. */
const SMALL_GAP_TOKENS = 22
const SMALL_GAP_CHARS = 240
const MARKER_CHARS = gapMarker(10_000, 10_001).length + 1

/** The kept lines in order, with a marker for every range of the original's `count` lines that is not shown whole. */
export function render(lines: readonly Line[], count: number): string[] {
  const out: string[] = []
  const echoes = echoesIn(lines)
  let shown = 0
  let shortenedFrom = 0
  let gap: Line[] = []

  const endShortened = (): void => {
    if (shortenedFrom) out.push(shortenedMarker(shortenedFrom, shown))
    shortenedFrom = 0
  }
  const show = (line: Line): void => {
    const echo = echoes.get(line)
    if (!line.shortened && echo === undefined) endShortened()
    else shortenedFrom ||= line.number
    out.push(withoutFalseMarks(echo ?? line.text))
    shown = line.number
    if (line.digest) out.push(line.digest.join('\n'))
  }
  const endGap = (last: number): void => {
    if (gap.length === last - shown && isSmall(gap)) gap.forEach(show)
    else {
      endShortened()
      out.push(gapMarker(shown + 1, last))
      for (const line of gap) if (line.digest) out.push(line.digest.join('\n'))
    }
    gap = []
  }

  for (const line of lines) {
    if (line.fate !== 'keep') gap.push(line)
    else {
      endGap(line.number - 1)
      show(line)
    }
  }
  endGap(count)
  endShortened()
  return out
}

function isSmall(gap: readonly Line[]): boolean {
  const size = sizeOf(gap)
  if (size <= MARKER_CHARS) return true
  if (size > SMALL_GAP_CHARS || gap.some((line) => line.digest)) return false
  return estimateTokens(gap.map((line) => line.text).join('\n')) <= SMALL_GAP_TOKENS
}
