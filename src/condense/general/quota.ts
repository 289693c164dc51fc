import type { Line } from '../line.js'

/** A long line is shortened later, so it is charged no more than this. */
const MAX_CHARGE = 600

/** A cap on the characters of one sort of line, so that no sort floods the ranking. Offer lines in order of worth. */
export class Quota {
  constructor(private left: number) {}

  /** Keeps each of the open `lines` that there is still room for. */
  keep(lines: Iterable<Line>): void {
    for (const line of lines) {
      if (this.left <= 0) return
      if (line.fate !== 'open') continue
      this.left -= Math.min(line.text.length, MAX_CHARGE) + 1
      line.fate = 'keep'
    }
  }
}

/** First, last, second, second to last and so on: what a quota cannot hold is then one gap in the middle. */
export function* fromBothEnds<Item>(items: readonly Item[]): Generator<Item> {
  for (let low = 0, high = items.length - 1; low <= high; low++, high--) {
    yield items[high]!
    if (low < high) yield items[low]!
  }
}
