/**
 * Splits an output into lines. One that is too large to hold as line objects gets a single pass in fixed memory, which
 * lets through the few thousand lines that the later steps could want: both ends, an even sample, new words, record
 * numbers, and new errors with the lines around them.
 */

import { PREFIX, STDERR_LINE } from '../base/marks.js'
import { severityOf } from './alarm.js'
import { endsFailedStep } from './ci/marks.js'
import { Fields, MAX_FIELDS, mix } from './general/fields.js'
import { addDigest, type Line } from './line.js'
import { readLine, stripEscapes } from './terminal.js'

/** Up to both of these, every line is looked at in full. Past either, the sieve picks the lines. */
const MAX_LINES = 60_000
const MAX_CHARS = 8 * 2 ** 20
const EDGE_LINES = 300
const SAMPLE_LINES = 4000
const LINES_BEFORE = 5
const LINES_AFTER = 40
/** Times that a word or an error is let through: enough for the general path to see that it is common. */
const SIGHTINGS = 8
/** New words let through at one place in a line. Past this, that place holds names or ids. */
const NOVELTIES = 250
/** Lines let through for each reason. Half is there from the start and half comes by the byte, so the end gets some. */
const QUOTA = 12_000
/** Failed steps of a CI job whose last lines are let through. */
const FAILED_STEPS = 10
const TABLE_MASK = (1 << 20) - 1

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

/** The lines of `text` worth a closer look, in order. `count` is how many it has. */
function sieve(text: string, count: number, wanted?: (raw: string) => boolean): Line[] {
  const novelty = new Novelty()
  const lines: Line[] = []
  const starts = new Float64Array(EDGE_LINES + 1)
  const stride = Math.ceil(count / SAMPLE_LINES)
  const spent = { error: 0, novel: 0, steps: 0 }
  let until = EDGE_LINES
  let previous = ''

  const admitUpTo = (number: number, before: number): void => {
    for (let at = Math.max(number - before, (lines.at(-1)?.number ?? 0) + 1); at <= number; at++) {
      const start = starts[at % starts.length]!
      lines.push(readLine(at, text.slice(start, endOfLine(text, start))))
    }
  }

  for (let number = 1, start = 0; number <= count; number++) {
    const end = endOfLine(text, start)
    const raw = text.slice(start, end)
    starts[number % starts.length] = start
    start = end + 1
    const verdict = raw === previous ? 'usual' : novelty.judge(stripEscapes(raw))
    previous = raw
    const quota = (QUOTA * (1 + start / text.length)) / 2
    if (verdict === 'error' && endsFailedStep(raw) && spent.steps++ < FAILED_STEPS) admitUpTo(number, EDGE_LINES)
    else if (verdict === 'error' && spent.error < quota) {
      spent.error += Math.min(LINES_AFTER, Math.max(1, number + LINES_AFTER - until))
      until = Math.max(until, number + LINES_AFTER)
      admitUpTo(number, LINES_BEFORE)
    } else if (number <= until || number > count - EDGE_LINES || number % stride === 0) admitUpTo(number, 0)
    else if (spent.novel < quota && (verdict !== 'usual' || raw === STDERR_LINE || wanted?.(raw))) {
      spent.novel++
      admitUpTo(number, 0)
    }
  }
  return lines
}

/** Digests count the lines that they saw, which after the sieve is not all of them. */
export function noteSampling(lines: Line[]): void {
  if (!lines.some((line) => line.digest)) return
  addDigest(lines.at(-1)!, [`${PREFIX} the counts and lists in these notes are of a sample of the lines`])
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf('\n', start)
  return end < 0 ? text.length : end
}

/** What has been seen so far, in hash tables that never grow. */
class Novelty {
  private readonly fields = new Fields(MAX_FIELDS)
  private readonly sightings = new Uint8Array(TABLE_MASK + 1)
  private readonly novelties = new Uint8Array(TABLE_MASK + 1)
  private readonly records = new Float32Array(TABLE_MASK + 1)

  judge(text: string): 'error' | 'novel' | 'usual' {
    const { fields } = this
    fields.length = 0
    fields.append(text)
    // Errors have tables of their own, in effect, so that a flood of names cannot use up their places.
    const error = severityOf(text) === 'error'
    let context = error ? 2 : 3
    let novel = false
    for (let field = 0; field < fields.length; field++) {
      const hash = mix(fields.hash[field]!, error ? 1 : 0)
      const place = mix(context, field) & TABLE_MASK
      if (this.isNew(hash, place)) novel = true
      else if (this.sightings[hash & TABLE_MASK]! >= SIGHTINGS) context = hash
      if (this.isNewNumber(fields.value[field]!, mix(place, hash) & TABLE_MASK)) novel = true
    }
    if (!novel) return 'usual'
    return error ? 'error' : 'novel'
  }

  private isNew(hash: number, place: number): boolean {
    const seen = this.sightings[hash & TABLE_MASK]!
    if (seen >= SIGHTINGS || (seen === 0 && this.novelties[place]! >= NOVELTIES)) return false
    if (seen === 0) this.novelties[place]!++
    this.sightings[hash & TABLE_MASK]!++
    return true
  }

  /** A value twice the largest so far, or a small whole number, such as a status, not yet seen in a place with few. */
  private isNewNumber(value: number, place: number): boolean {
    if (value > 2 * this.records[place]!) {
      this.records[place] = value
      return true
    }
    if (!(value < 1000) || value % 1 > 0 || this.novelties[place]! >= 2 * SIGHTINGS) return false
    const slot = mix(mix(place, value), 0) & TABLE_MASK
    if (this.sightings[slot]) return false
    this.sightings[slot] = 1
    this.novelties[place]!++
    return true
  }
}
