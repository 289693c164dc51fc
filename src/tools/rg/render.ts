// Turns the parts of an answer into text, one character per byte, in each of ripgrep's modes.
import { compilePattern, everySpan, type GrepResult, type Match, matchSpans, type Skipped } from '../../search/index.js'
import type { RgOptions } from './flags.js'
import { asBytes, type Layout, LinePrinter, paint } from './printer.js'

export interface Renderer {
  /** Starts on one path of the command line, and returns what renders the parts of its answer. */
  target(path: string | undefined): (part: GrepResult) => string
  /** What follows the last part of a target. */
  endTarget?(): string
  end?(total: number, skipped: Skipped[]): string
}

/** How much of a named file ripgrep checks for NUL bytes up front. Further on, it checks only the lines that it prints. */
const BINARY_CHECK_BYTES = 1 << 16

function layoutFor(options: RgOptions, terminal: boolean): Layout {
  const { query, onlyMatching } = options
  const spans = onlyMatching ? everySpan : matchSpans
  return {
    lineNumbers: options.lineNumbers ?? terminal,
    fileNames: options.fileNames ?? true,
    heading: options.heading ?? terminal,
    colour: options.colour ?? terminal,
    onlyMatching,
    separators: Boolean((query.before ?? query.context) || (query.after ?? query.context)),
    spans: (line) => spans(compilePattern(query), Buffer.from(line, 'latin1')),
  }
}

/** A filter that passes the first `most` matches of each file. */
function firstOfFile(most: number): (match: Match) => boolean {
  let path: string | undefined
  let seen = 0
  return (match) => {
    seen = match.path === path ? seen + 1 : 1
    path = match.path
    return seen <= most
  }
}

/** For `flatMap`: the same, and the matches in the context below the last, which bring no further context. */
function shownMatches(most: number, linesAfter: number): (match: Match) => Match | [] {
  const isWanted = firstOfFile(most)
  let lastLine = 0
  return (match) => {
    const { lineNumber, after = [] } = match
    if (!isWanted(match)) return lineNumber > lastLine ? [] : { ...match, after: after.slice(0, lastLine - lineNumber) }
    lastLine = lineNumber + linesAfter
    return match
  }
}

function linesRenderer(options: RgOptions, layout: Layout): Renderer {
  const printer = new LinePrinter(layout)
  const print = (matches: Match[]): string => matches.map((match) => printer.match(match)).join('')
  const holdsNul = ({ before = [], line, after = [] }: Match): boolean => [before, line, after].join().includes('\0')
  return {
    target() {
      const shown = shownMatches(options.maxCount, options.query.after ?? options.query.context ?? 0)
      let stopped = false
      return ({ matches: all, binaryAt }) => {
        if (stopped) return ''
        const matches = all.flatMap(shown)
        if (binaryAt === undefined || matches.length === 0) return print(matches)
        const stop = binaryAt < BINARY_CHECK_BYTES ? 0 : matches.findIndex(holdsNul)
        stopped = stop >= 0
        return stopped
          ? print(matches.slice(0, stop)) + printer.binaryNotice(matches[0]!.path, binaryAt)
          : print(matches)
      }
    },
    endTarget: () => printer.endTarget(),
  }
}

function countRow(layout: Layout, path: string, count: number): string {
  return `${layout.fileNames ? `${paint(layout, 'path', asBytes(path))}:` : ''}${count}\n`
}

/** With `-o`, ripgrep counts matches rather than lines. */
function matchCountRenderer({ maxCount }: RgOptions, layout: Layout): Renderer {
  return {
    target() {
      const isWanted = firstOfFile(maxCount)
      const counts = new Map<string, number>()
      return ({ matches, files = [] }) => {
        for (const { path, line } of matches.filter(isWanted))
          counts.set(path, (counts.get(path) ?? 0) + layout.spans(line).length)
        return files.map(({ path }) => countRow(layout, path, counts.get(path) ?? 0)).join('')
      }
    },
  }
}

function filesRenderer({ mode, maxCount }: RgOptions, layout: Layout): Renderer {
  const row = (path: string, count: number): string =>
    mode === 'count' ? countRow(layout, path, Math.min(count, maxCount)) : `${paint(layout, 'path', asBytes(path))}\n`
  const render = ({ files = [] }: GrepResult): string => files.map(({ path, count }) => row(path, count)).join('')
  return { target: () => render }
}

function jsonRenderer({ maxCount }: RgOptions): Renderer {
  let opening = '{"matches":['
  return {
    target() {
      const isWanted = firstOfFile(maxCount)
      return ({ matches }) => {
        const items = JSON.stringify(matches.filter(isWanted)).slice(1, -1)
        if (!items) return ''
        const text = asBytes(opening + items)
        opening = ','
        return text
      }
    },
    end: (total, skipped) =>
      asBytes(`${opening === ',' ? '' : opening}],${JSON.stringify({ total, skipped }).slice(1)}\n`),
  }
}

/** Whether the output is made from the matching lines, rather than from each file's count. */
export function needsLines({ mode, quiet, onlyMatching }: RgOptions): boolean {
  return !quiet && (mode === 'lines' || mode === 'json' || (mode === 'count' && onlyMatching))
}

export function rendererFor(options: RgOptions, terminal: boolean): Renderer {
  if (options.quiet) return { target: () => () => '' }
  if (options.mode === 'json') return jsonRenderer(options)
  const layout = layoutFor(options, terminal)
  const create = options.mode === 'lines' ? linesRenderer : needsLines(options) ? matchCountRenderer : filesRenderer
  const renderer = create(options, layout)
  return {
    ...renderer,
    target(path) {
      const render = renderer.target(path)
      // ripgrep leaves out the name when its only target is one file. On Windows, results spell it with `/`.
      const spellings = options.paths.length === 1 ? [path, path?.replaceAll('\\', '/')] : []
      return (part) => {
        const first = part.matches[0] ?? part.files?.[0]
        if (first && spellings.includes(first.path)) layout.fileNames = options.fileNames ?? false
        return render(part)
      }
    },
  }
}
