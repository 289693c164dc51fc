// Decides which matching lines are printed, and which of them together.
import type { GrepResult, Match, Span } from '../../search/index.js'
import type { Hit } from './printer.js'

/** Turns the parts of one answer into hits. Under `-U`, consecutive matching lines are one hit. */
export class HitGrouper {
  /** It waits, because the next part may continue it. */
  private open: Hit | undefined

  constructor(private readonly joinsLines: boolean) {}

  add({ matches, files = [] }: Pick<GrepResult, 'matches' | 'files'>): Hit[] {
    const hits: Hit[] = []
    for (const { path, lineNumber, line, before, after } of matches) {
      const { open } = this
      if (this.joinsLines && open?.path === path && open.lastLine + 1 === lineNumber) {
        open.line += line
        open.lastLine++
        open.after = after
      } else {
        if (open) hits.push(open)
        this.open = { path, lineNumber, lastLine: lineNumber, line, before, after }
      }
    }
    const isWhole = !this.joinsLines || files.at(-1)?.path === this.open?.path
    if (this.open && isWhole) hits.push(this.open)
    if (isWhole) this.open = undefined
    return hits
  }
}

/** A filter that passes the first `most` matches of each file. */
export function firstOfFile(most: number): (match: Match) => boolean {
  let path: string | undefined
  let seen = 0
  return (match) => {
    seen = match.path === path ? seen + 1 : 1
    path = match.path
    return seen <= most
  }
}

/** The hit up to the end of the line in which `span` ends. Its other lines become context. */
function cutAfter(hit: Hit, [start, end]: Span): Hit {
  const cut = hit.line.indexOf('\n', Math.max(start, end - 1)) + 1 || hit.line.length
  const rest: string[] = hit.line.slice(cut).match(/[^\n]*\n|[^\n]+/g) ?? []
  return {
    ...hit,
    line: hit.line.slice(0, cut),
    lastLine: hit.lastLine - rest.length,
    after: rest.concat(hit.after ?? []),
  }
}

/**
 * For `flatMap`: the first `most` matches of each file, and the hits in the context below the last, which bring no
 * further context. With `spansOf`, a hit counts for each match in it, and otherwise as one.
 */
export function shownHits(most: number, linesAfter: number, spansOf?: (hit: Hit) => Span[]): (hit: Hit) => Hit | [] {
  if (most === Infinity) return (hit) => hit
  let path: string | undefined
  let left = 0
  let lastShown = 0
  return (whole) => {
    if (whole.path !== path) left = most
    path = whole.path
    let hit = whole
    if (left > 0) {
      const spans = spansOf?.(hit) ?? []
      if (spans.length > left) hit = cutAfter(hit, spans[left - 1]!)
      left -= spans.length || 1
      lastShown = hit.lastLine + linesAfter
    }
    return hit.lineNumber > lastShown
      ? []
      : { ...hit, after: hit.after?.slice(0, Math.max(0, lastShown - hit.lastLine)) }
  }
}
