/** The lines that stand for a folded kind of line. A kind is one family, or several that differ in a choice. */
import type { Line } from '../line.js'
import type { Family } from './templates.js'

const LONG_RUN = 20
/** A kind with no more lines than this, and no larger a share of the output, is an event and not a routine. */
const FEW_LINES = 12
const SMALL_SHARE = 0.01

export function countOf(kind: Family[]): number {
  return kind.reduce((sum, { lines }) => sum + lines.length, 0)
}

/** In order of worth: one of the commonest kind, one of each other from the rarest up, then all of the very rare. */
export function examples(kinds: Family[][], total: number): Line[] {
  const rarestFirst = kinds.toSorted((a, b) => countOf(a) - countOf(b))
  const firsts = [...rarestFirst.slice(-1), ...rarestFirst].map((kind) => kind[0]!.lines[0]!)
  const events = rarestFirst.filter((kind) => countOf(kind) <= Math.min(FEW_LINES, total * SMALL_SHARE))
  return firsts.concat(events.flat().flatMap(({ lines }) => lines))
}

/** The last line of the two largest kinds, to show how far the run got. */
export function lastOfLongRuns(kinds: Family[][]): Line[] {
  const long = kinds.filter((kind) => countOf(kind) >= LONG_RUN).sort((a, b) => countOf(b) - countOf(a))
  const lastOf = (kind: Family[]): Line =>
    kind.map(({ lines }) => lines.at(-1)!).reduce((a, b) => (a.number > b.number ? a : b))
  return long.slice(0, 2).map(lastOf)
}
