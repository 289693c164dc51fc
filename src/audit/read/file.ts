// Tells a file's format from its content, and reads it.
import { counted, errorMessage } from '../../base/text.js'
import { claude } from '../formats/claude.js'
import { codex } from '../formats/codex.js'
import { dsh } from '../formats/dsh.js'
import { gemini } from '../formats/gemini.js'
import { readOpenCode } from '../formats/opencode.js'
import { pi } from '../formats/pi.js'
import type { Emit, Format, Host, Json, Thread } from '../transcript.js'
import { withDatabase } from './database.js'
import type { Candidate, Problem } from './find.js'
import { chunksOf, linesOf, MAX_LINE_CHARS } from './lines.js'

/** A file is given up on if no host claims one of its first lines. */
const LINES_TO_TELL = 100
const SQLITE_HEAD = 'SQLite format 3\0'
const UNKNOWN = { kind: 'unknown', detail: 'it is no transcript of a host that Winnow knows' } as const

export interface Sink {
  open(host: Host, thread: Thread): Emit
  /** The threads that were opened since the last call are complete. */
  settle(): Promise<void>
  onBytes(count: number): void
}

type Fault = Omit<Problem, 'path'> | undefined

async function headOf(path: string): Promise<Buffer> {
  for await (const chunk of chunksOf(path)) return Buffer.concat([chunk], SQLITE_HEAD.length)
  return Buffer.alloc(SQLITE_HEAD.length)
}

async function readDatabase(path: string, sink: Sink): Promise<Fault> {
  let fault: Fault
  let bad = 0
  const guarded = (read: () => void): void => {
    try {
      read()
    } catch {
      fault = { kind: 'damaged', detail: `${counted(++bad, 'row')} could not be read` }
    }
  }
  await withDatabase(path, async (query) => {
    const tables = [...query("select name from sqlite_master where name in ('session', 'message', 'part')")]
    if (tables.length < 3) fault = UNKNOWN
    else for (const _ of readOpenCode(query, (thread) => sink.open('opencode', thread), guarded)) await sink.settle()
  })
  return fault
}

/** Takes the lines of one file. */
class LineReader {
  private read: ((line: Json) => void) | undefined
  /** The lines before the first that a host claimed. */
  private readonly early: [Json, number][] = []
  /** Set if the file is one JSON document, spread over its lines. */
  private document: string | undefined
  private number = 0
  private blank = true
  private bad = { count: 0, first: 0, last: 0 }

  constructor(
    private readonly formats: Format[],
    private readonly path: string,
    private readonly sink: Sink,
  ) {}

  get isHopeless(): boolean {
    if (this.document !== undefined) return this.document.length > MAX_LINE_CHARS
    return !this.read && this.early.length + this.bad.count > LINES_TO_TELL
  }

  take(text: string | null): void {
    this.number++
    if (this.document !== undefined) this.document += text
    else if (text === null) this.reject(this.number)
    else if (/\S/.test(text)) {
      if (this.blank && text.trim() === '{') this.document = text
      else this.parse(text)
      this.blank = false
    }
  }

  private parse(text: string): void {
    let line: Json
    try {
      line = JSON.parse(text)
    } catch {
      // Reported below, with the line's number.
    }
    if (typeof line !== 'object' || line === null) this.reject(this.number)
    else if (this.read) this.deliver(line, this.number)
    else {
      this.early.push([line, this.number])
      const format = this.formats.find((one) => one.claims(line))
      this.read = format?.read((thread) => this.sink.open(format.host, thread), this.path)
      if (this.read) for (const [one, number] of this.early.splice(0)) this.deliver(one, number)
    }
  }

  private deliver(line: Json, number: number): void {
    try {
      this.read!(line)
    } catch {
      this.reject(number)
    }
  }

  private reject(number: number): void {
    this.bad = { count: this.bad.count + 1, first: this.bad.first || number, last: number }
  }

  finish(): Fault {
    if (this.document !== undefined) this.parse(this.document)
    const { count, first, last } = this.bad
    if (this.blank && count === 0) return { kind: 'half-written', detail: 'it is empty' }
    if (!this.read) return UNKNOWN
    if (count === 0) return undefined
    // A whole file ends with a line break, and so with an empty line.
    if (count === 1 && last === this.number) return { kind: 'half-written', detail: 'its last line is cut short' }
    return { kind: 'damaged', detail: `${counted(count, 'line')} could not be read, from line ${first}` }
  }
}

/** Gives a function that reads one file into `sink`, as far as it can, and says what was wrong with it. It never rejects. */
export function transcriptReader(sink: Sink): (file: Candidate) => Promise<Problem | undefined> {
  const formats = [codex(), dsh, gemini, claude, pi]

  async function readLines(path: string, head: Buffer): Promise<Fault> {
    const reader = new LineReader(formats, path, sink)
    for await (const lines of linesOf(path, head, sink.onBytes)) {
      for (const line of lines) reader.take(line)
      if (reader.isHopeless) return UNKNOWN
    }
    return reader.finish()
  }

  async function faultOf(path: string): Promise<Fault> {
    try {
      const head = await headOf(path)
      return await (head.toString('latin1') === SQLITE_HEAD ? readDatabase(path, sink) : readLines(path, head))
    } catch (error) {
      const detail = errorMessage(error)
      if ((error as NodeJS.ErrnoException).syscall) return { kind: 'unreadable', detail }
      return { kind: /unexpected (EOF|end)/.test(detail) ? 'half-written' : 'damaged', detail }
    }
  }

  return async ({ path }) => {
    const fault = await faultOf(path)
    await sink.settle()
    return fault && { path, ...fault }
  }
}
