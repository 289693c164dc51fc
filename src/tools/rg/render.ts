// Turns the parts of an answer into text, one character per byte, in each of ripgrep's modes.
import { type GrepResult, type Match, SearchError, type Skipped } from '../../search/index.js'
import type { RgOptions } from './flags.js'
import { firstOfFile, HitGrouper, shownHits } from './hits.js'
import { asBytes, Marker } from './marks.js'
import { type Hit, type Layout, LinePrinter, pathLabel } from './printer.js'
import { RowMaker } from './rows.js'

export interface Renderer {
  /** Starts on one path of the command line, and returns what renders the parts of its answer. */
  target(path: string | undefined): (part: GrepResult) => string
  end?(total: number, skipped: Skipped[]): string
}

/** How much of a named file ripgrep checks for NUL bytes up front. Further on, it checks only the lines that it prints. */
const BINARY_CHECK_BYTES = 1 << 16

/** In JSON each match has its own copy of its context, so the text can grow with the square of the matches. */
const MAX_JSON_PART_CHARS = 256 << 20

function layoutFor(options: RgOptions, terminal: boolean): Layout {
  const { query, vimgrep = false } = options
  const columns = options.column ?? vimgrep
  const colour = options.colour ?? (terminal && !vimgrep)
  return {
    lineNumbers: options.lineNumbers ?? (terminal || columns),
    columns,
    fileNames: options.fileNames ?? true,
    heading: !vimgrep && (options.heading ?? terminal),
    colour,
    separators: Boolean((query.before ?? query.context) || (query.after ?? query.context)),
    pathEnd: options.nul ? '\0' : undefined,
    rows: new RowMaker(options, colour),
  }
}

/** Gives the hits in each part of one answer, less those past `-m`. */
function hitsOf({ query, maxCount }: RgOptions, marker: Marker, linesAfter: number): (part: GrepResult) => Hit[] {
  const grouper = new HitGrouper(marker.multiline)
  const spansOf = marker.multiline && !query.invert ? (hit: Hit) => marker.spans(hit.line, hit.lineNumber) : undefined
  const shown = shownHits(maxCount, linesAfter, spansOf)
  return (part) => grouper.add(part).flatMap(shown)
}

function linesRenderer(options: RgOptions, layout: Layout): Renderer {
  const printer = new LinePrinter(layout)
  const print = (hits: Hit[]): string => hits.map((hit) => printer.hit(hit)).join('')
  const holdsNul = ({ before = [], line, after = [] }: Match): boolean => [before, line, after].join().includes('\0')
  return {
    target() {
      printer.endTarget()
      const hitsIn = hitsOf(options, layout.rows.marker, options.query.after ?? options.query.context ?? 0)
      let stopped = false
      return (part) => {
        if (stopped) return ''
        const { binaryAt } = part
        const hits = hitsIn(part)
        if (binaryAt === undefined || hits.length === 0) return print(hits)
        const stop = binaryAt < BINARY_CHECK_BYTES ? 0 : hits.findIndex(holdsNul)
        stopped = stop >= 0
        return stopped ? print(hits.slice(0, stop)) + printer.binaryNotice(hits[0]!.path, binaryAt) : print(hits)
      }
    },
  }
}

function countRow(layout: Layout, path: string, count: number): string {
  return `${layout.fileNames ? pathLabel(layout, path, ':') : ''}${count}\n`
}

function matchCountRenderer(options: RgOptions, layout: Layout): Renderer {
  const { marker } = layout.rows
  return {
    target() {
      const hitsIn = hitsOf(options, marker, 0)
      const counts = new Map<string, number>()
      return (part) => {
        for (const { path, line, lineNumber } of hitsIn(part))
          counts.set(path, (counts.get(path) ?? 0) + Math.max(1, marker.spans(line, lineNumber).length))
        return part.files!.map(({ path }) => countRow(layout, path, counts.get(path) ?? 0)).join('')
      }
    },
  }
}

function filesRenderer({ mode, maxCount }: RgOptions, layout: Layout): Renderer {
  const row = (path: string, count: number): string =>
    mode.startsWith('count') ? countRow(layout, path, Math.min(count, maxCount)) : pathLabel(layout, path, '\n')
  const render = ({ files = [] }: GrepResult): string => files.map(({ path, count }) => row(path, count)).join('')
  return { target: () => render }
}

function jsonRenderer({ maxCount }: RgOptions): Renderer {
  let opening = '{"matches":['
  return {
    target() {
      const isWanted = firstOfFile(maxCount)
      return ({ matches }) => {
        let text = ''
        for (const match of matches.filter(isWanted)) {
          text += opening + JSON.stringify(match)
          opening = ','
          if (text.length <= MAX_JSON_PART_CHARS) continue
          const why = 'With --json each match repeats its context, which comes to over 256 MiB here.'
          throw new SearchError('LIMIT_EXCEEDED', `${why} Ask for less context, or leave out --json.`)
        }
        return asBytes(text)
      }
    },
    end: (total, skipped) =>
      asBytes(`${opening === ',' ? '' : opening}],${JSON.stringify({ total, skipped }).slice(1)}\n`),
  }
}

/** Whether the output is made from the matching lines, rather than from each file's count. */
export function needsLines(options: RgOptions): boolean {
  const { mode, quiet, onlyMatching, query } = options
  if (quiet || !mode.startsWith('count')) return !quiet && (mode === 'lines' || mode === 'json')
  // With `-o` or `-U`, ripgrep's `-c` counts matches too. With `-v`, there are only lines to count.
  return !query.invert && (mode === 'count-matches' || onlyMatching || new Marker(options, true).multiline)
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
      const spellings = options.paths.length === 1 && !options.vimgrep ? [path, path?.replaceAll('\\', '/')] : []
      return (part) => {
        const first = part.matches[0] ?? part.files?.[0]
        if (first && spellings.includes(first.path)) layout.fileNames = options.fileNames ?? false
        return render(part)
      }
    },
  }
}
