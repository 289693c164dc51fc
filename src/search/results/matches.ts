import type { CheckedGrep } from '../query.js'
import { type BytePath, fromBytePath } from '../select/byte-path.js'
import type { GrepResult } from '../types.js'
import type { Batch } from './batch.js'
import { ContextCollector } from './context.js'
import { WalkNotes } from './notes.js'

function linesOf({ text, decoded, decodedAt, openAt }: Batch, lineFeeds: boolean): string[] {
  const lines = text.split('\n')
  for (const [i, index] of decodedAt.entries()) lines[index] = decoded[i]!
  if (!lineFeeds) return lines
  const ended = lines.map((line) => `${line}\n`)
  for (const index of openAt) ended[index] = lines[index]!
  return ended
}

/** Turns the batches of one grep, in order, into its result: whole, or in parts as they come. */
export class MatchAssembler {
  private part: GrepResult
  private readonly notes: WalkNotes
  private readonly context: ContextCollector | undefined
  /** The matches in finished files, and those whose lines have come from the current one. */
  private total = 0
  private seenInFile = 0

  /** `label` goes before every path. */
  constructor(
    private readonly query: Pick<CheckedGrep, 'offset' | 'limit' | 'context' | 'countByFile' | 'lineFeeds'>,
    private readonly label: BytePath,
  ) {
    this.part = this.newPart()
    this.notes = new WalkNotes(label)
    this.context = query.context && new ContextCollector(query.context)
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
    const texts = linesOf(batch, query.lineFeeds)
    for (let file = 0, from = 0; file < paths.length - 1; file++) {
      const path = fromBytePath(this.label + paths[file])
      const count = batch.numbers[2 * file]!
      const to = from + batch.numbers[2 * file + 1]!
      this.addLines(path, texts, batch.lines, from, to)
      from = to
      if (batch.unfinished && file === paths.length - 2) break
      this.context?.finish(part.matches)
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
    const { context } = this
    const { matches } = this.part
    const first = this.query.offset - this.total
    const end = first + this.query.limit
    for (let i = from; i < to; i++) {
      const lineNumber = numbers[i]!
      const line = texts[i]!
      const wanted = lineNumber > 0 && this.seenInFile++ >= first && this.seenInFile <= end
      const match = wanted ? { path, lineNumber, line } : undefined
      if (context) context.add(line, Math.abs(lineNumber), match, matches)
      else if (match) matches.push(match)
    }
  }

  private newPart(): GrepResult {
    return { matches: [], total: 0, skipped: [], searchedAny: false, ...(this.query.countByFile && { files: [] }) }
  }
}
