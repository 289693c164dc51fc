import type { CheckedGrep } from '../query.js'
import { type BytePath, fromBytePath } from '../select/byte-path.js'
import type { GrepResult, Match } from '../types.js'
import type { Batch } from './batch.js'
import { WalkNotes } from './notes.js'

/** Gives matches their neighbours, from the lines of one file in order. A neighbour may itself be a match. */
class Neighbours {
  private recent: string[] = []
  private lastNumber = 0
  /** Matches that may get more lines after them, the oldest from `firstOpen` on. */
  private open: Match[] = []
  private firstOpen = 0

  constructor(
    private readonly before: number,
    private readonly after: number,
  ) {}

  /** Moves matches to `done` once they have all their lines. */
  add(line: string, lineNumber: number, match: Match | undefined, done: Match[]): void {
    const { before, after } = this
    if (lineNumber !== this.lastNumber + 1) this.finish(done)
    this.lastNumber = lineNumber
    for (let i = this.firstOpen; i < this.open.length; i++) this.open[i]!.after!.push(line)
    if (match) {
      match.before = this.recent.slice(Math.max(0, this.recent.length - before))
      match.after = []
      this.open.push(match)
    }
    while (this.open[this.firstOpen]?.after?.length === after) done.push(this.open[this.firstOpen++]!)
    if (this.firstOpen * 2 > this.open.length) {
      this.open = this.open.slice(this.firstOpen)
      this.firstOpen = 0
    }
    if (this.recent.push(line) > 2 * before + 16) this.recent = this.recent.slice(this.recent.length - before)
  }

  finish(done: Match[]): void {
    for (let i = this.firstOpen; i < this.open.length; i++) done.push(this.open[i]!)
    this.open = []
    this.firstOpen = 0
    this.recent = []
  }
}

/** Turns the batches of one grep, in order, into its result: whole, or in parts as they come. */
export class MatchAssembler {
  private part: GrepResult
  private readonly notes: WalkNotes
  private readonly neighbours: Neighbours | undefined
  /** The matches in finished files, and those whose lines have come from the current one. */
  private total = 0
  private seenInFile = 0

  /** `label` goes before every path. */
  constructor(
    private readonly query: Pick<CheckedGrep, 'offset' | 'limit' | 'context' | 'countByFile'>,
    private readonly label: BytePath,
  ) {
    this.part = this.newPart()
    this.notes = new WalkNotes(label)
    this.neighbours = query.context && new Neighbours(query.context.before, query.context.after)
  }

  add(batch: Batch): void {
    const { part, query } = this
    this.notes.add(batch)
    part.total += batch.total
    if (batch.binaryAt !== undefined) part.binaryAt = batch.binaryAt
    if (batch.lines.length === 0 && !query.countByFile && this.seenInFile === 0) {
      this.total += batch.total
      return
    }
    const paths = batch.paths.split('\0')
    const texts = batch.text.split('\n')
    for (const [i, index] of batch.decodedAt.entries()) texts[index] = batch.decoded[i]!
    for (let file = 0, from = 0; file < paths.length - 1; file++) {
      const path = fromBytePath(this.label + paths[file])
      const count = batch.numbers[2 * file]!
      const to = from + batch.numbers[2 * file + 1]!
      this.addLines(path, texts, batch.lines, from, to)
      from = to
      if (batch.unfinished && file === paths.length - 2) break
      this.neighbours?.finish(part.matches)
      if (count > 0) part.files?.push({ path, count })
      this.total += count
      this.seenInFile = 0
    }
  }

  /** What has been added since the last call. */
  take(isLast: boolean): GrepResult {
    const result = { ...this.part, searchedAny: this.notes.searchedAny, ...this.notes.take(isLast && this.total === 0) }
    this.part = this.newPart()
    return result
  }

  private addLines(path: string, texts: string[], numbers: number[], from: number, to: number): void {
    const { neighbours } = this
    const { matches } = this.part
    const first = this.query.offset - this.total
    const end = first + this.query.limit
    for (let i = from; i < to; i++) {
      const lineNumber = numbers[i]!
      const line = texts[i]!
      const wanted = lineNumber > 0 && this.seenInFile++ >= first && this.seenInFile <= end
      const match = wanted ? { path, lineNumber, line } : undefined
      if (neighbours) neighbours.add(line, Math.abs(lineNumber), match, matches)
      else if (match) matches.push(match)
    }
  }

  private newPart(): GrepResult {
    return { matches: [], total: 0, skipped: [], searchedAny: false, ...(this.query.countByFile && { files: [] }) }
  }
}
