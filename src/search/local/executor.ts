import { lstatSync, statSync } from 'node:fs'
import { SearchError } from '../errors.js'
import { BatchWriter } from '../results/batch.js'
import { Overdue, Scanner } from '../scan/scanner.js'
import type { BytePath } from '../select/byte-path.js'
import { PassedOverLog } from '../select/passed-over.js'
import { Backlog } from './backlog.js'
import { isGone, reasonFor, systemPath } from './disk.js'
import { FileSearch, NotAFile } from './file-search.js'
import { Control, type Job, type Work, type WorkDone, type WorkNote } from './job.js'
import { isLocalDisk } from './mounts.js'
import { Walker } from './walker.js'

/** A task ends after this long or this much output, so that queries take turns and results flow. */
const SLICE_MS = 20
const SLICE_BYTES = 1 << 19
/** A file whose lines overfill a batch by this much is put off, to be run as a flood. */
const FLOOD_BYTES = 8 << 20
const MAX_UNREAD_PARTS = 2

class Flood extends Error {}

/** Runs the tasks that one thread is given: walks a backlog in order, and searches or lists the files in it. */
export class Executor {
  private readonly scanner = new Scanner()
  private readonly writer = new BatchWriter()
  private readonly files = new FileSearch(this.scanner, this.addLine.bind(this))
  private job!: Job
  private walker!: Walker
  private sendPart: (() => void) | undefined
  private keep = 0

  begin(job: Job): void {
    this.job = job
    this.walker = new Walker(job.place, job.selection)
    if (job.action.kind !== 'grep') return
    this.files.shortReadEnds = job.plan !== undefined || (job.place.base !== '/' && isLocalDisk(job.place.base))
    this.files.followsLinks = job.selection.follow === true
    this.writer.rawLines = job.action.rawLines
    this.scanner.begin(job.action.program, { ...job.action.context, abort: job.control })
  }

  /** After `maxMs` it stops even in the middle of a file, which it then leaves to another thread. */
  run(work: Work, keep: number, note: (note: WorkNote) => void, maxMs = Infinity): WorkDone {
    this.scanner.deadline = performance.now() + maxMs
    this.keep = keep
    this.sendPart = work.flood ? () => this.sendFloodPart(work.entries, note) : undefined
    const backlog = new Backlog(work)
    const passedOver = new PassedOverLog()
    try {
      const rest = [...this.runSlice(backlog, passedOver, note), ...backlog.drain()]
      return { batch: { ...this.writer.take(), passedOver: passedOver.examples() }, rest }
    } catch (error) {
      this.writer.take()
      throw error
    }
  }

  /** Returns the file that was put off, if one was. */
  private runSlice(backlog: Backlog, passedOver: PassedOverLog, note: (note: WorkNote) => void): Work[] {
    const { stack } = backlog
    const { control } = this.job
    const startedAt = performance.now()
    for (let visited = 0; stack.length > 0 && this.writer.bytes < SLICE_BYTES; visited++) {
      const elapsed = performance.now() - startedAt
      if (Atomics.load(control, Control.stop) !== 0 || (visited > 0 && elapsed > SLICE_MS)) break
      const spare = visited > 0 && Atomics.load(control, Control.idleThreads) > 0 && backlog.spare(elapsed / visited)
      if (spare) {
        Atomics.sub(control, Control.idleThreads, 1)
        note({ spare })
      }
      const path = stack.pop()!
      const shortcut = backlog.shortcuts?.pop()
      try {
        if ((path || this.job.place.base).endsWith('/'))
          this.walker.expand(path, stack, passedOver, this.writer.batch.skipped)
        else this.visitFile(path, shortcut)
      } catch (error) {
        this.writer.dropFile()
        const flood = error instanceof Flood
        if (flood || error instanceof Overdue)
          return [{ entries: path, shortcuts: shortcut === undefined ? undefined : [shortcut], flood }]
        this.skip(path, error)
      }
    }
    return []
  }

  private skip(path: BytePath, error: unknown): void {
    const aboutThePath = error instanceof SearchError ? error.code === 'LIMIT_EXCEEDED' : 'syscall' in Object(error)
    if (!aboutThePath && !(error instanceof NotAFile)) throw error
    if (this.sendPart) this.writer.endFile(path, 0)
    if (!isGone(error)) this.writer.batch.skipped.push({ path, reason: reasonFor(error) })
  }

  private visitFile(path: BytePath, shortcut: number | undefined): void {
    const { action, place, selection } = this.job
    this.writer.batch.searchedAny = true
    if (action.kind === 'list') {
      const stat = selection.follow ? statSync : lstatSync
      this.writer.list(path, action.withTimes ? stat(systemPath(place.base + path)).mtimeMs : undefined)
      return
    }
    const count = this.searchFile(path, shortcut)
    if (count === 0) return
    this.writer.endFile(path, count)
    this.keep = Math.max(0, this.keep - count)
  }

  private searchFile(path: BytePath, shortcut: number | undefined): number {
    const { place, plan } = this.job
    if (shortcut !== undefined) return this.files.planned(place.base + path, this.keep, plan!, shortcut)
    if (path !== '') return this.files.walked(place.base + path, this.keep)
    const { count, binaryAt } = this.files.named(place.base, this.keep)
    this.writer.batch.binaryAt = binaryAt
    return count
  }

  private addLine(text: Buffer, start: number, end: number, number: number, isMatch: boolean, isOpen: boolean): void {
    if (this.sendPart && this.writer.bytes > SLICE_BYTES) this.sendPart()
    else if (this.writer.bytes > FLOOD_BYTES) throw new Flood()
    this.writer.line(text, start, end, number, isMatch, isOpen)
  }

  /** Blocks while the caller is behind, which is why a flood has a thread to itself. */
  private sendFloodPart(path: BytePath, note: (note: WorkNote) => void): void {
    const { control } = this.job
    this.writer.endFile(path, 0)
    if (path === '') this.writer.batch.binaryAt = this.files.binaryAt()
    Atomics.add(control, Control.unreadParts, 1)
    note({ part: { ...this.writer.take(), unfinished: true } })
    while (Atomics.wait(control, Control.unreadParts, MAX_UNREAD_PARTS) === 'ok');
  }
}
