import { looksAt } from './looks.js'
import { type Automaton, LINE_FEED, type Program } from './program.js'
import { NO_NODE, Stepper } from './stepper.js'

export type Span = [start: number, end: number]

/**
 * Each search for the next match may read to the end of the line, which is quadratic for a pattern like `a.*z|a`.
 * Where spans only colour a line, the search stops once it has read the line this many times, or `MIN_STEPS` bytes if more.
 */
const MAX_PASSES = 8
const MIN_STEPS = 100_000
const STEPS_PER_CHECK = 1024

const finders = new WeakMap<Automaton, SpanFinder>()

/** The byte ranges that ripgrep would colour in `line`, which has no terminator. Empty matches are left out. */
export function matchSpans({ automaton }: Program, line: Uint8Array): Span[] {
  const spans = finderOf(automaton).all(line, Math.max(MAX_PASSES * line.length, MIN_STEPS))
  return spans.filter(([start, end]) => end > start)
}

/** What `rg -o` prints of `line`: every match, even an empty one, however long that takes. */
export function everySpan({ automaton }: Program, line: Uint8Array, from = 0): Span[] {
  return finderOf(automaton).all(line, Infinity, from)
}

/** The first match in `line`, even an empty one. To tell which of many lines match, a `Scanner` is far quicker. */
export function firstSpan({ automaton }: Program, line: Uint8Array): Span | undefined {
  return finderOf(automaton).first(line, 0)
}

function finderOf(automaton: Automaton): SpanFinder {
  const finder = finders.get(automaton) ?? new SpanFinder(automaton)
  finders.set(automaton, finder)
  return finder
}

/** A Pike VM: all threads run in step, ordered by preference, and each remembers where it began. */
export class SpanFinder {
  private readonly stepper: Stepper
  private readonly threads: Int32Array
  private origins: Int32Array
  private nextOrigins: Int32Array
  /** A flag for each byte with which a match can start. */
  private readonly starters: Uint8Array
  private stepsLeft = 0

  constructor(
    private readonly automaton: Automaton,
    private readonly checkAbort?: () => void,
  ) {
    this.stepper = new Stepper(automaton)
    const capacity = this.stepper.next.length + 2
    this.threads = new Int32Array(capacity)
    this.origins = new Int32Array(capacity)
    this.nextOrigins = new Int32Array(capacity)
    this.starters = Uint8Array.from({ length: 256 }, (_, byte) => {
      this.stepper.begin(byte, automaton.looks)
      return Number(this.stepper.advance(automaton.start, NO_NODE) || this.stepper.length > 0)
    })
  }

  /** An empty match right after another does not count. */
  all(line: Uint8Array, maxSteps: number, first = 0): Span[] {
    const spans: Span[] = []
    this.stepsLeft = maxSteps
    for (let from = first; from <= line.length && this.stepsLeft > 0; ) {
      const span = this.first(line, from)
      if (!span) break
      const [start, end] = span
      if (end !== spans.at(-1)?.[1]) spans.push(span)
      from = Math.max(end, start + 1)
    }
    return spans
  }

  first(line: Uint8Array, from: number): Span | undefined {
    const { stepper, threads, automaton, starters } = this
    let span: Span | undefined
    let length = 0
    for (let at = from; at <= line.length && (length > 0 || !span); at++, this.stepsLeft--) {
      const { origins, nextOrigins } = this
      if (length === 0) while (at < line.length && starters[line[at]!] === 0) at++
      if (this.stepsLeft % STEPS_PER_CHECK === 0) this.checkAbort?.()
      if (!span) {
        origins[length] = at
        threads[length++] = automaton.start
        threads[length++] = NO_NODE
      }
      stepper.begin(line[at] ?? LINE_FEED, automaton.looks && looksAt(line, at, automaton.wordRanges))
      for (let i = 0, copied = 0; i < length; i += 2) {
        const matched = stepper.advance(threads[i]!, threads[i + 1]!)
        for (; copied < stepper.length; copied += 2) nextOrigins[copied] = origins[i]!
        if (!matched) continue
        span = [origins[i]!, at]
        break
      }
      length = stepper.length
      for (let i = 0; i < length; i++) threads[i] = stepper.next[i]!
      this.origins = nextOrigins
      this.nextOrigins = origins
    }
    return span
  }
}
