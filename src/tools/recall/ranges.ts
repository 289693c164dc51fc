/** Lines `first` to `last`, both included and counted from 1, starting `skipBytes` into the first. */
export interface LineRange {
  first: number
  last: number
  skipBytes: number
}

export const EVERY_LINE: LineRange[] = [{ first: 1, last: Infinity, skipBytes: 0 }]

const RANGE = /^(\d+)(?:\+(\d+))?(?:(-|–|\.\.|:|to)(\d*))?$/

/** Reads `12`, `12-40`, `12-` or a list of them. `12+500-` starts 500 bytes into line 12. */
export function parseRanges(text: string): LineRange[] {
  const ranges = text.split(',').map((part) => {
    const [, from, skip, dash, to] = RANGE.exec(part.replace(/lines?|L|\s/gi, '')) ?? []
    const first = Number(from)
    const last = dash ? Number(to || Infinity) : first
    if (!(first >= 1 && last >= first)) {
      throw new Error(
        `${JSON.stringify(part.trim())} is not a line range. Lines count from 1: use "12", "12-40", "12-" or "3,12-40".`,
      )
    }
    return { first, last, skipBytes: Number(skip ?? 0) }
  })
  return ranges.sort((a, b) => a.first - b.first)
}

/** The part of `ranges` that begins `skipBytes` into line `from`, written as `parseRanges` reads it. */
export function remainingRanges(ranges: LineRange[], from: number, skipBytes: number): string {
  const rest = ranges.filter(({ last }) => last >= from)
  const parts = rest.map(({ first, last }, index) => {
    const start = Math.max(first, from)
    const skip = index === 0 && skipBytes > 0 ? `+${skipBytes}` : ''
    return `${start}${skip}${last === start ? '' : `-${last === Infinity ? '' : last}`}`
  })
  return parts.join(',')
}
