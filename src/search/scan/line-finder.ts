import { LINE_FEED, type Program } from '../pattern/program.js'
import { Dfa, MATCH, START } from './dfa.js'
import { Address, type Kernel, LANE_COUNT, type NeedleSearch } from './kernel.js'

/** Below this many bytes, setting up the lanes costs more than they save. */
const MIN_LANES_BYTES = 256
/** The DFA looks for an abort after this many bytes of one line: about 2 ms. */
const SLICE_BYTES = 1 << 20
/** A pattern that needs this many bytes rules out most lines by their length alone. */
const LONG_LINE_BYTES = 80
/** A prefilter is given up for the rest of a range once it has let through this many lines and half of the text. */
const MIN_CHECKED_LINES = 16
const STATES = Address.laneStates >> 2
const POSITIONS = Address.lanePositions >> 2

/** Finds the lines that match one program. It takes over the kernel's needles and table. */
export class LineFinder {
  readonly search: NeedleSearch | undefined
  private builtDfa: Dfa | undefined
  /** The text that assertions may look at. */
  private start = 0
  private end = 0

  constructor(
    private readonly kernel: Kernel,
    readonly program: Program,
    private readonly checkAbort: () => void,
    private readonly maxStates?: number,
  ) {
    this.search = program.prefilter && kernel.prepareSearch(program.prefilter)
  }

  /**
   * The position of the line feed of each matching line in `[from, to)`, in order. The range ends with a line feed;
   * if that was only added to end the text, `textEnd` is its position, and otherwise `to`.
   */
  find(from: number, to: number, textEnd: number): number[] {
    this.start = from
    this.end = textEnd
    const lineEnds: number[] = []
    const rest = this.search ? this.findByPrefilter(this.search, from, to, lineEnds) : from
    if (rest === to) return lineEnds
    if (this.program.minBytes >= LONG_LINE_BYTES) this.findInLongLines(rest, to, lineEnds)
    else if (this.kernel.runLanes && to - rest >= MIN_LANES_BYTES) this.findInLanes(rest, to, lineEnds)
    else this.findByDfa(START, rest, to, lineEnds)
    return lineEnds
  }

  /** Plain text never needs it. */
  private get dfa(): Dfa {
    this.builtDfa ??= new Dfa(this.kernel, this.program.automaton, this.maxStates)
    return this.builtDfa
  }

  /** Returns how far it came. */
  private findByPrefilter(search: NeedleSearch, from: number, to: number, lineEnds: number[]): number {
    const { kernel } = this
    const { exact } = this.program.prefilter!
    for (let at = from, checkedLines = 0, checkedBytes = 0; at < to; ) {
      if (checkedLines >= MIN_CHECKED_LINES && 2 * checkedBytes > at - from) return at
      const hit = search(at, to)
      if (hit < 0) break
      const lineEnd = kernel.indexOf(LINE_FEED, hit, to)
      if (exact) lineEnds.push(lineEnd)
      else {
        const lineStart = kernel.lineStart(at, hit)
        this.findByDfa(START, lineStart, lineEnd + 1, lineEnds)
        checkedLines++
        checkedBytes += lineEnd - lineStart
      }
      at = lineEnd + 1
    }
    return to
  }

  private findInLongLines(from: number, to: number, lineEnds: number[]): void {
    const { kernel } = this
    const { minBytes } = this.program
    for (let at = from; at + minBytes < to; ) {
      let next = kernel.lineStart(at, at + minBytes)
      if (next === at) {
        next = kernel.indexOf(LINE_FEED, at + minBytes, to) + 1
        this.findByDfa(START, at, next, lineEnds)
      }
      at = next
    }
  }

  private findByDfa(first: number, from: number, to: number, lineEnds: number[]): void {
    const { kernel, dfa } = this
    let state = first
    for (let at = from; at < to; at++) {
      at = kernel.run(state, at, Math.min(to, at + SLICE_BYTES))
      if (at === to) return
      this.checkAbort()
      state = dfa.next(kernel.words[Address.lastState >> 2]!, at, this.start, this.end)
      if (state !== MATCH) continue
      at = kernel.indexOf(LINE_FEED, at, to)
      lineEnds.push(at)
      state = START
    }
  }

  /** Cuts the range into one stretch of lines for each lane. What is left when the first lane ends runs singly. */
  private findInLanes(from: number, to: number, lineEnds: number[]): void {
    const { kernel } = this
    const { words } = kernel
    const bounds = [from]
    const found: number[][] = []
    for (let lane = 0; lane < LANE_COUNT; lane++) {
      words[STATES + lane] = START
      words[POSITIONS + lane] = bounds[lane]!
      const share = from + Math.floor(((to - from) * (lane + 1)) / LANE_COUNT)
      bounds.push(kernel.indexOf(LINE_FEED, share - 1, to) + 1)
      found.push([])
    }
    this.runLanes(bounds, found)
    for (let lane = 0; lane < LANE_COUNT; lane++) {
      for (const lineEnd of found[lane]!) lineEnds.push(lineEnd)
      // The lane's state may be void by now, so its last line starts again.
      this.findByDfa(START, kernel.lineStart(bounds[lane]!, words[POSITIONS + lane]!), bounds[lane + 1]!, lineEnds)
    }
  }

  private runLanes(bounds: number[], found: number[][]): void {
    const { kernel, dfa } = this
    const { words } = kernel
    const { resets } = dfa
    for (;;) {
      let steps = SLICE_BYTES
      for (let lane = 0; lane < LANE_COUNT; lane++)
        steps = Math.min(steps, bounds[lane + 1]! - words[POSITIONS + lane]!)
      if (steps === 0) return
      this.checkAbort()
      kernel.runLanes!(steps)
      for (let lane = 0; lane < LANE_COUNT; lane++) {
        const at = words[POSITIONS + lane]!
        const state = words[STATES + lane]!
        if (at === bounds[lane + 1] || !dfa.stopsAt(state, at)) continue
        const nextLine = kernel.indexOf(LINE_FEED, at, bounds[lane + 1]!) + 1
        this.findByDfa(state, at, nextLine, found[lane]!)
        words[STATES + lane] = START
        words[POSITIONS + lane] = nextLine
        if (dfa.resets !== resets) return
      }
    }
  }
}
