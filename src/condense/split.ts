import type { Line } from './line.js'
import { sieve } from './sieve.js'
import { readLine } from './terminal.js'

/** Up to both of these, every line is looked at in full. Past either, the sieve picks the lines. */
const MAX_LINES = 60_000
const MAX_CHARS = 8 * 2 ** 20

export interface Split {
  lines: Line[]
  /** Lines in the original. A final `\n` does not start another. */
  count: number
}

export function splitLines(text: string, wanted?: (raw: string) => boolean): Split {
  let count = text.endsWith('\n') ? 0 : 1
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++
  if (count > MAX_LINES || text.length > MAX_CHARS) return { lines: sieve(text, count, wanted), count }
  return { lines: text.split('\n', count).map((raw, index) => readLine(index + 1, raw)), count }
}
