// Turns matching lines and context into rows, as ripgrep does: all of a row but its path and line number.
import type { Span } from '../../search/index.js'
import type { RgOptions } from './flags.js'
import { type Marked, Marker } from './marks.js'

export interface Row {
  /** How many lines below the first of the text it lies. */
  line: number
  /** From 1, if the row has a match. */
  column?: number
  text: string
}

const COLOURS = { path: '\x1b[35m', number: '\x1b[32m', column: '', match: '\x1b[1m\x1b[31m' }

export function paint(colour: boolean, role: keyof typeof COLOURS, text: string): string {
  return colour ? `\x1b[0m${COLOURS[role]}${text}\x1b[0m` : text
}

const withoutLineFeed = (text: string): string => (text.endsWith('\n') ? text.slice(0, -1) : text)

/** The start of `text` that shows as `count` characters. */
function firstCharacters(text: string, count: number): string {
  const characters = text.match(/[\xc2-\xf4][\x80-\xbf]{1,3}|./gs)!.slice(0, 8 * count)
  // A byte that is not UTF-8 stands for itself.
  const decoded = characters.map((bytes) => [...Buffer.from(bytes, 'latin1').toString()][0]!)
  const shown = Array.from(new Intl.Segmenter().segment(decoded.join('')), ({ segment }) => segment).slice(0, count)
  return characters.slice(0, [...shown.join('')].length).join('')
}

/** Each line of a text, with the spans that lie in it, counted from its start. */
function* linesOf({ text, spans }: Marked): Generator<Marked & { start: number }> {
  let first = 0
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length
    while (first < spans.length && spans[first]![1] <= start && spans[first]![0] < start) first++
    const inside: Span[] = []
    for (let i = first; i < spans.length && spans[i]![0] < end; i++)
      inside.push([spans[i]![0] - start, spans[i]![1] - start])
    yield { start, text: text.slice(start, end), spans: inside }
  }
}

export class RowMaker {
  readonly marker: Marker
  private readonly needsSpans: boolean

  constructor(
    private readonly options: RgOptions,
    private readonly colour: boolean,
  ) {
    const { onlyMatching, replacement, column, vimgrep, maxColumns, mode } = options
    const placesMatches = Boolean(onlyMatching || replacement !== undefined || column || vimgrep)
    this.needsSpans = colour || placesMatches
    this.marker = new Marker(options, placesMatches || maxColumns < Infinity || mode !== 'lines')
  }

  /** `text` is whole lines with their line feeds. Under `-v` it is the context that holds matches. */
  rows(text: string, lineNumber: number, isMatch: boolean): Row[] {
    const holdsMatches = this.needsSpans && isMatch !== Boolean(this.options.query.invert)
    const marked = holdsMatches ? this.marker.mark(text, lineNumber) : { text, spans: [] }
    if (isMatch && this.marker.multiline) return this.rowsOfBlock(marked)
    const { spans } = marked
    const row = (shown: Marked, start: number | undefined): Row => ({
      line: 0,
      column: start === undefined ? undefined : start + 1,
      text: this.show(shown, isMatch, spans.length),
    })
    if (spans.length > 0 && this.options.onlyMatching)
      return spans.map(([start, end]) => row({ text: marked.text.slice(start, end), spans: [[0, end - start]] }, start))
    if (spans.length > 0 && this.options.vimgrep) return spans.map((span) => row({ ...marked, spans: [span] }, span[0]))
    return [row(marked, spans[0]?.[0])]
  }

  private rowsOfBlock(block: Marked): Row[] {
    const { onlyMatching, vimgrep } = this.options
    const show = (shown: Marked): string => this.show(shown, true, block.spans.length)
    return [...linesOf(block)].flatMap(({ start, text, spans }, line): Row[] => {
      const first = block.spans[0]
      if (!first || !(onlyMatching || vimgrep))
        return [{ line, column: first && first[0] + 1, text: show({ text, spans }) }]
      const bare = withoutLineFeed(text)
      return spans.flatMap(([from, to]) => {
        if (!onlyMatching)
          return from < 0 || to === 0 ? [] : { line, column: from + 1, text: show({ text: bare, spans: [[from, to]] }) }
        const part = bare.slice(Math.max(from, 0), to)
        return part ? { line, column: start + from + 1, text: show({ text: part, spans: [[0, part.length]] }) } : []
      })
    })
  }

  /** `matchCount` is that of the whole text, which a notice may name. */
  private show({ text, spans }: Marked, isMatch: boolean, matchCount: number): string {
    const { maxColumns, preview, onlyMatching } = this.options
    if (text.length <= maxColumns) return this.coloured(withoutLineFeed(text), spans)
    if (!preview) {
      if (matchCount > 0 && !onlyMatching) return `[Omitted long line with ${matchCount} matches]`
      return `[Omitted long ${isMatch ? 'matching' : 'context'} line]`
    }
    const head = firstCharacters(text, maxColumns)
    const more = spans.filter(([start]) => start >= head.length && start < text.length).length
    const notice = matchCount === 0 ? 'omitted end of long line' : `${more} more ${more === 1 ? 'match' : 'matches'}`
    return `${this.coloured(withoutLineFeed(head), spans)} [... ${notice}]`
  }

  /** Matches that touch are coloured as one. */
  private coloured(text: string, spans: Span[]): string {
    if (!this.colour) return text
    let shown = ''
    let copied = 0
    for (let i = 0; i < spans.length; i++) {
      const start = Math.max(spans[i]![0], 0)
      while (spans[i + 1]?.[0] === spans[i]![1]) i++
      const matched = text.slice(start, spans[i]![1])
      if (!matched) continue
      shown += text.slice(copied, start) + paint(true, 'match', matched)
      copied = start + matched.length
    }
    return shown + text.slice(copied)
  }
}
