// Finds runs of lines that are already in the context: in results as they were shown, and in what the model wrote.
import { fileOf } from '../calls.js'
import type { Exchange } from '../seen.js'
import type { Call } from '../types.js'
import { type Row, rowsOf } from './rows.js'
import { type Subject, shortCommand, shortPath, subjectOf } from './subject.js'

/** Shorter lines are too common to find a run by, though a run extends over them. */
const MIN_KEY_CHARS = 6
/** Places that are kept for one line, so that a lookup stays quick however often the line was shown. */
const MAX_PLACES = 6
/**
 * In a text of more rows than this, only every third is indexed and only every fourth is looked up. The two steps
 * meet within any twelve rows, and a shorter run would save such a text little.
 */
const MANY_ROWS = 1000
const INDEX_STEP = 3
const LOOKUP_STEP = 4
/** The arguments in which hosts' tools take the text to write. */
const WRITTEN = /^(?:content|file_text|new_?(?:string|str|text|source)|input|patch(?:Text)?)$/i
/** A place is a source's position times this, plus a row's. */
const ROWS_PER_SOURCE = 2 ** 20

/** A text in the context that a pointer can name. */
export interface Source {
  label: string
  /** How many texts with this label came before it. */
  position: number
  file?: string | undefined
  rows: Row[]
}

/** Rows `start` to `start + length` of a new result, which stand in `source` from row `at` on. */
export interface Run {
  start: number
  length: number
  source: Source
  at: number
}

const PLAIN: Subject = { label: '', quotable: true, searches: false }

/** The text that a call wrote: an edit's new text, or a command that holds a script or a file. */
export function writtenBy(call: Call): Omit<Source, 'position'>[] {
  const { kind, tool = 'edit', args, command } = call
  if (command?.includes('\n')) return [{ label: `command ${shortCommand(command)}`, rows: rowsOf(command, PLAIN).rows }]
  if (kind !== 'edit') return []
  const { edits } = Object(args)
  const texts = [args, ...(Array.isArray(edits) ? edits : [])]
    .flatMap((edit) => Object.entries(Object(edit)))
    .flatMap(([key, text]) => (WRITTEN.test(key) && typeof text === 'string' ? text : []))
  const file = fileOf(call)
  return [
    { label: `${tool} call${file ? ` for ${shortPath(file)}` : ''}`, file, rows: rowsOf(texts.join('\n'), PLAIN).rows },
  ]
}

/** The labels of the texts that a call and its result add to the context. */
export function labelsOf(call: Call): string[] {
  return [...writtenBy(call), subjectOf(call)].map(({ label }) => label)
}

/** One character for all signs that a pointer can describe together. A hit differs from the lines around it. */
const styleOf = ({ sign }: Row): string => (sign.length < 2 ? sign : sign.endsWith(':') ? ':' : '#')

/**
 * How many rows agree, going one way from `start` and `at`. Their signs are equal, or else each side keeps to one
 * style. A hit is only ever left out if it was a hit before, since a pointer could not say which lines matched.
 */
function reach(rows: Row[], start: number, { rows: theirs }: Source, at: number, step: 1 | -1, limit: number): number {
  const [own, other] = [rows[start]!, theirs[at]!]
  const signsAgree = (a: Row, b: Row): boolean =>
    own.sign === other.sign
      ? a.sign === b.sign
      : styleOf(a) === styleOf(own) &&
        styleOf(a) !== ':' &&
        (b.sign.length > 1 ? other.sign.length > 1 : b.sign === other.sign)
  let count = 0
  for (; count < limit; count++) {
    const a = rows[start + count * step]
    const b = theirs[at + count * step]
    if (!a?.number || !b?.number || a.text !== b.text || !signsAgree(a, b)) break
    if (a.number !== own.number + count * step || b.number !== other.number + count * step) break
  }
  return count
}

export class Sources {
  private readonly sources: Source[] = []
  private readonly places = new Map<string, number[]>()
  private readonly counts = new Map<string, number>()

  add(text: Omit<Source, 'position'>): void {
    const position = this.counts.get(text.label) ?? 0
    this.counts.set(text.label, position + 1)
    const base = (this.sources.push({ ...text, position }) - 1) * ROWS_PER_SOURCE
    const count = Math.min(text.rows.length, ROWS_PER_SOURCE)
    for (let at = 0; at < count; at += count > MANY_ROWS ? INDEX_STEP : 1) {
      const row = text.rows[at]!
      if (row.number === 0 || row.text.length < MIN_KEY_CHARS) continue
      const places = this.places.get(row.text)
      if (!places) this.places.set(row.text, [base + at])
      else if (places.push(base + at) > MAX_PLACES) places.splice(1, 1)
    }
  }

  /** 1 for the last text with its label, 2 for the one before that. */
  age({ label, position }: Source): number {
    return this.counts.get(label)! - position
  }

  /** The longest run through row `start` that begins no earlier than row `floor`. Of equals, the newest. */
  longestRun(rows: Row[], start: number, floor: number): Run | undefined {
    const places = rows.length > MANY_ROWS && start % LOOKUP_STEP ? undefined : this.places.get(rows[start]!.text)
    if (!places) return undefined
    let best: Run | undefined
    for (const place of places) {
      const source = this.sources[Math.floor(place / ROWS_PER_SOURCE)]!
      const at = place % ROWS_PER_SOURCE
      const after = reach(rows, start, source, at, 1, Infinity)
      if (after === 0) continue
      const before = reach(rows, start, source, at, -1, start - floor + 1) - 1
      if (before + after >= (best?.length ?? 0))
        best = { start: start - before, length: before + after, source, at: at - before }
    }
    return best
  }
}

/** By a context's first exchange, so that an index goes when that does. */
const indexes = new WeakMap<Exchange, { exchanges: Exchange[]; sources: Sources }>()

/** The texts of a context. Only the exchanges that were added since the last call are read. */
export function sourcesIn(context: readonly Exchange[], bareReads: boolean | undefined): Sources {
  const [first] = context
  if (!first) return new Sources()
  let index = indexes.get(first)
  if (!index?.exchanges.every((exchange, at) => exchange === context[at])) {
    index = { exchanges: [], sources: new Sources() }
    indexes.set(first, index)
  }
  for (const exchange of context.slice(index.exchanges.length)) {
    const subject = subjectOf(exchange, bareReads)
    for (const text of writtenBy(exchange)) index.sources.add(text)
    const rows = exchange.cutByHost ? [] : rowsOf(exchange.text, subject).rows
    index.sources.add({ label: subject.label, file: subject.file, rows })
    index.exchanges.push(exchange)
  }
  return index.sources
}
