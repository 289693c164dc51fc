import { LINE_FEED, type Program } from '../pattern/program.js'
import { SpanFinder } from '../pattern/spans.js'
import type { Kernel, NeedleSearch } from './kernel.js'

/** Finds the lines that the matches of a `multiline` program touch. It takes over the kernel's needles. */
export class MultilineFinder {
  readonly search: NeedleSearch | undefined
  private readonly spans: SpanFinder

  constructor(
    private readonly kernel: Kernel,
    readonly program: Program,
    checkAbort: () => void,
  ) {
    this.search = program.prefilter && kernel.prepareSearch(program.prefilter)
    this.spans = new SpanFinder(program.automaton, checkAbort)
  }

  /** Like `LineFinder.find`, for a range that is a whole file. */
  find(from: number, to: number, textEnd: number): number[] {
    const { kernel } = this
    const text = kernel.text.subarray(from, textEnd)
    const lineEnds: number[] = []
    /** The start of the first line that is not listed yet. */
    let unlisted = from
    for (let at = from; at < textEnd && (!this.search || this.search(at, textEnd) >= 0); ) {
      const span = this.spans.first(text, at - from)
      if (!span) break
      const [start, end] = [from + span[0], from + span[1]]
      const past = Math.max(end, start + 1)
      for (let inLine = Math.max(start, unlisted); inLine < Math.min(past, to); inLine = unlisted) {
        unlisted = kernel.indexOf(LINE_FEED, inLine, to) + 1
        lineEnds.push(unlisted - 1)
      }
      // Under `-v`, ripgrep goes on after the last line of a match, and otherwise after the match itself.
      at = this.program.invert ? Math.max(unlisted, past) : past
    }
    return lineEnds
  }
}
