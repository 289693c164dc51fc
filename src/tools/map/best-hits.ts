// Picks the hits that are most worth showing, from any number of them, in memory that grows only with the files.
import { compilePattern, type Match, matchSpans, type PatternOptions, type Span } from '../../search/index.js'
import { definitionIn } from '../files/definitions.js'
import { commonFolder } from './folders.js'
import { Role, roleOf } from './roles.js'

export type Hit = Pick<Match, 'path' | 'lineNumber' | 'line'>

/** What a line is worth. A definition is `exact` if the pattern matches all of its name, and `partial` if some. */
const Worth = { exact: 0, partial: 1, code: 2, comment: 3, import: 4, minified: 5 } as const

interface Kept extends Hit {
  worth: number
}

interface File {
  path: string
  count: number
  /** The best first, then in order. */
  hits: Kept[]
}

/** Each file may show this many hits, or more if there are so few files that together they would show less. */
const HITS_PER_FILE = 3
const LEAST_HITS = 30
const MAX_DEFINITIONS = 20
/** Generated and vendored files mostly repeat definitions. */
const MAX_FOREIGN_DEFINITIONS = 3
/** A file's later hits are only counted. */
const MAX_JUDGED_PER_FILE = 20_000
const EXCERPT_LENGTH = 160
/** The match is looked for in this much of a long line. */
const MAX_KEPT_LENGTH = 20_000
const MINIFIED_LENGTH = 500

const IMPORT = /^\s*(?:import|from|use|using|#include|export [*{])\s|\brequire\(|^\s*[\w$]+,$/
const COMMENT = /^\s*(?:\/\/|\/?\*|# |--|<!--)/

const capFor = (files: number): number => Math.max(HITS_PER_FILE, Math.ceil(LEAST_HITS / files))
const isDefinition = ({ worth }: Kept): boolean => worth <= Worth.partial

export class BestHits {
  private readonly files: File[] = []

  constructor(private readonly pattern: PatternOptions) {}

  /** The hits of one file come together and in order. */
  add(hits: Hit[]): void {
    for (const { path, lineNumber, line } of hits) {
      if (this.files.at(-1)?.path !== path) this.files.push({ path, count: 0, hits: [] })
      const file = this.files.at(-1)!
      if (++file.count > MAX_JUDGED_PER_FILE) continue
      const worth = this.worthOf(line)
      const at = file.hits.findLastIndex((kept) => kept.worth <= worth) + 1
      const cap = capFor(this.files.length)
      if (at >= cap) continue
      // A copy, since the line is a slice that would keep all of its batch alive.
      file.hits.splice(at, 0, { path, lineNumber, line: structuredClone(line.slice(0, MAX_KEPT_LENGTH)), worth })
      if (file.hits.length > cap) file.hits.pop()
    }
  }

  /** Both lists have the best first. `fileCount` is how many files match, whether or not their hits were added. */
  ranked(fileCount: number): { definitions: Hit[]; others: Hit[] } {
    const top = commonFolder(this.files.map(({ path }) => path)).length
    const files = this.files
      .map(({ path, count, hits }) => {
        const role = Math.max(roleOf(path.slice(top)), hits[0]!.worth === Worth.minified ? Role.generated : 0)
        return { count, role, hits: hits.slice(0, capFor(fileCount)), best: hits[0]!.worth }
      })
      .sort((a, b) => a.role - b.role || a.best - b.best || b.count - a.count)
    const definitionsIn = (isOwn: boolean): Kept[] =>
      files
        .flatMap(({ role, hits }) => (role < Role.generated === isOwn && role !== Role.docs ? hits : []))
        .filter(isDefinition)
    const foreign = definitionsIn(false).sort((a, b) => a.worth - b.worth)
    const definitions = new Set(
      [...definitionsIn(true), ...foreign.slice(0, MAX_FOREIGN_DEFINITIONS)]
        .sort((a, b) => a.worth - b.worth)
        .slice(0, MAX_DEFINITIONS),
    )
    const others = files.flatMap(({ hits }) => hits.filter((hit) => !definitions.has(hit)))
    return { definitions: [...definitions], others }
  }

  /** The line without its indentation, cut to the part around its first match if it is long. */
  excerpt(line: string): string {
    const text = line.trim()
    if (text.length <= EXCERPT_LENGTH) return text
    const bytes = Buffer.from(line)
    const matchAt = bytes.toString('utf8', 0, this.spansIn(bytes)[0]?.[0] ?? 0).trimStart().length
    const from = matchAt < EXCERPT_LENGTH / 2 ? 0 : Math.min(matchAt - EXCERPT_LENGTH / 4, text.length - EXCERPT_LENGTH)
    const to = from + EXCERPT_LENGTH
    return `${from > 0 ? '…' : ''}${text.slice(from, to).toWellFormed()}${to < text.length ? '…' : ''}`
  }

  private spansIn(line: Uint8Array): Span[] {
    return matchSpans(compilePattern(this.pattern), line)
  }

  private worthOf(line: string): number {
    if (line.length > MINIFIED_LENGTH) return Worth.minified
    if (COMMENT.test(line)) return Worth.comment
    const definition = definitionIn(line)
    if (definition) {
      const from = Buffer.byteLength(line.slice(0, definition.at))
      const to = from + Buffer.byteLength(definition.name)
      const span = this.spansIn(Buffer.from(line)).find(([start, end]) => start < to && end > from)
      if (span) return span[0] <= from && span[1] >= to ? Worth.exact : Worth.partial
    }
    return IMPORT.test(line) ? Worth.import : Worth.code
  }
}
