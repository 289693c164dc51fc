// Names the function or class around each of a few hits, with its lines, so that the next read can be the right one.
// It goes by indentation, which needs no parser and is right for nearly all formatted code.
import type { Match, Workspace } from '../../search/index.js'
import { printablePath } from '../search-hints.js'
import { definitionIn } from './definitions.js'

export interface Enclosing {
  name: string
  /** Line numbers, both inclusive. */
  first: number
  last: number
}

/** With more hits than this, the model is still choosing where to look. */
export const MAX_HITS = 10
const MAX_LINES = 50_000
/** Blank lines, comments, labels and the preprocessor's lines stand at any depth. */
const ANY_DEPTH = /^\s*(?:$|#|\/\/|\/?\*|\w+:$)/
/** The rest of a heading that takes several lines, or a further branch of the same block. */
const GOES_ON = /^\s*(?:\{|[)\]}>].*[{(:>]\s*$|where\b|rescue\b|ensure\b)/
const CLOSES = /^\s*(?:[)\]}]|end\b)/

const depthOf = (line: string): number => line.search(/\S/)

/** The index of the last line of the definition that starts at `lines[first]`. */
function endOf(lines: string[], first: number): number {
  const depth = depthOf(lines[first]!)
  let last = first
  for (let at = first + 1; at < lines.length; at++) {
    const line = lines[at]!
    if (ANY_DEPTH.test(line)) continue
    if (depthOf(line) > depth || (depthOf(line) === depth && GOES_ON.test(line))) last = at
    else return depthOf(line) === depth && CLOSES.test(line) ? at : last
  }
  return last
}

/** The innermost definition of several lines that holds `lineNumber`, or that starts there. */
export function enclosingOf(lines: string[], lineNumber: number): Enclosing | undefined {
  let depth = Infinity
  for (let at = Math.min(lineNumber, lines.length) - 1; at >= 0; at--) {
    const line = lines[at]!
    if (ANY_DEPTH.test(line) || depthOf(line) >= depth || /^\s*[)\]}{]/.test(line)) continue
    depth = depthOf(line)
    const name = definitionIn(line)?.name
    const last = name === undefined ? at : endOf(lines, at)
    if (last > at && last + 1 >= lineNumber) return { name: name!, first: at + 1, last: last + 1 }
    if (depth === 0) break
  }
  return undefined
}

/** Such as `Enclosing: src/a.ts: open 10-42, close 44-50; b.py: Store 3-80`, or nothing if no hit has a definition. */
export function describeEnclosing(files: [path: string, found: Enclosing[]][]): string[] {
  const parts = files.flatMap(([path, found]) => {
    const ranges = new Set(found.map(({ name, first, last }) => `${name} ${first}-${last}`))
    return ranges.size > 0 ? `${printablePath(path)}: ${[...ranges].join(', ')}` : []
  })
  return parts.length > 0 ? [`Enclosing: ${parts.join('; ')}`] : []
}

/** A hint for the whole result of a grep, if it has few hits. A file that cannot be read again is passed over. */
export async function enclosingHint(
  workspace: Workspace,
  { matches, total }: { matches: Match[]; total: number },
  signal: AbortSignal | undefined,
): Promise<string[]> {
  if (total > MAX_HITS) return []
  const files = [...new Set(matches.map(({ path }) => path))].map(async (path): Promise<[string, Enclosing[]]> => {
    const text = await workspace.grep({ pattern: '', path, limit: MAX_LINES, signal }).catch(() => undefined)
    const lines = text && text.total <= MAX_LINES ? text.matches.map(({ line }) => line) : []
    const hits = matches.filter((match) => match.path === path)
    return [path, hits.flatMap(({ lineNumber }) => enclosingOf(lines, lineNumber) ?? [])]
  })
  return describeEnclosing(await Promise.all(files))
}
