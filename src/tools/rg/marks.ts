// Finds the matches inside lines that are to be printed, and replaces them. Text holds one character per byte.
import { compilePattern, everySpan, GroupFinder, matchSpans, type Span } from '../../search/index.js'
import type { RgOptions } from './flags.js'

/** Whole lines, and the ranges in them that matched or were put in for a match. */
export interface Marked {
  text: string
  spans: Span[]
}

/** `$$`, `$1`, `$name` or `${name}`. */
const REFERENCE = /\$(?:\$|(\w+)|\{(\w+)\})/g

export function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1')
}

export class Marker {
  private groups: GroupFinder | undefined

  /** Without `needsAll`, the spans only colour a line, so the search for them may give up on a costly one. */
  constructor(
    private readonly options: RgOptions,
    private readonly needsAll: boolean,
  ) {}

  /** Whether matches may span lines. A pattern that cannot reach a line's end is matched by line even under `-U`. */
  get multiline(): boolean {
    return this.options.query.multiline === true && compilePattern(this.options.query).multiline
  }

  /** The matches in `text`, which is one line or, under `-U`, the lines that consecutive matches touch. */
  spans(text: string, lineNumber: number): Span[] {
    return this.search(text, lineNumber).spans
  }

  /** The same, after the replacement if there is one. */
  mark(text: string, lineNumber: number): Marked {
    const { replacement } = this.options
    const { spans, subject, shift } = this.search(text, lineNumber)
    if (replacement === undefined) return { text, spans }
    const template = asBytes(replacement)
    const marked: Marked = { text: '', spans: [] }
    let copied = 0
    for (const [start, end] of spans) {
      marked.text += text.slice(copied, start)
      const from = marked.text.length
      marked.text += this.expand(template, subject, [start + shift, end + shift])
      marked.spans.push([from, marked.text.length])
      copied = end
    }
    marked.text += text.slice(copied)
    return marked
  }

  /** `subject` is what the pattern saw, in which `text` starts at `shift`. */
  private search(text: string, lineNumber: number): { spans: Span[]; subject: Buffer; shift: number } {
    const program = compilePattern(this.options.query)
    // ripgrep drops an empty match at the very end of a file that has no last line feed.
    const isInText = ([start]: Span): boolean => start < text.length
    if (!program.multiline) {
      const subject = Buffer.from(text.endsWith('\n') ? text.slice(0, -1) : text, 'latin1')
      return { spans: (this.needsAll ? everySpan : matchSpans)(program, subject).filter(isInText), subject, shift: 0 }
    }
    // The end of the line above keeps `\A` from matching.
    const shift = lineNumber > 1 ? 1 : 0
    const subject = Buffer.from('\n'.repeat(shift) + text, 'latin1')
    const spans = everySpan(program, subject, shift).map(([start, end]): Span => [start - shift, end - shift])
    return { spans: spans.filter(isInText), subject, shift }
  }

  private expand(template: string, subject: Buffer, match: Span): string {
    let groupAt: ReturnType<GroupFinder['within']> | undefined
    return template.replace(REFERENCE, (_reference, bare?: string, braced?: string) => {
      const name = bare ?? braced
      if (name === undefined) return '$'
      this.groups ??= new GroupFinder(this.options.query)
      groupAt ??= this.groups.within(subject, match)
      const span = groupAt(/^\d+$/.test(name) ? Number(name) : name)
      return span ? subject.toString('latin1', ...span) : ''
    })
  }
}
