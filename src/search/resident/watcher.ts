// Folder watches that can be trusted, on Linux. The kernel queues an event before the write that caused it returns, so
// a query that lets the queue drain has heard of every earlier write, unless the queue overflowed. Node does not report
// overflow, so events are counted instead. That needs a thread where nothing else watches: a thread has one queue.
import { type FSWatcher, readFileSync, watch } from 'node:fs'
import { systemPath } from '../local/disk.js'
import type { BytePath } from '../select/byte-path.js'

/** `name` is empty for an event about the folder itself. A `rename` is any change to the folder's list of names. */
export type OnEvent = (type: 'rename' | 'change', name: BytePath | null) => void
export type Watch = Pick<FSWatcher, 'close'>
export type OpenWatch = (folder: BytePath, onEvent: OnEvent) => Watch

/** The smallest defaults that Linux has had. */
const DEFAULT_LIMITS = { max_user_watches: 8192, max_queued_events: 16384 }
const OUT_OF_WATCHES = new Set(['ENOSPC', 'EMFILE', 'ENFILE', 'ENOMEM', 'ENOSYS'])

function systemLimit(name: keyof typeof DEFAULT_LIMITS): number {
  try {
    return Number(readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8')) || DEFAULT_LIMITS[name]
  } catch {
    return DEFAULT_LIMITS[name] // A sandbox may hide /proc.
  }
}

const watchFolder: OpenWatch = (folder, onEvent) =>
  watch(systemPath(folder), { encoding: 'latin1', persistent: false }, onEvent).on('error', () => onEvent('rename', ''))

/** Whichever phase of the event loop this starts in, a whole poll phase lies between the two turns. */
function drainQueue(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)))
}

export class Watcher {
  /** Whether a folder has gone without a watch for lack of them. */
  ranOut = false
  private readonly live = new Set<Watch>()
  private retired: Watch[] = []
  /** Queue slots used since the last `settle`, and those that closing the retired watches will use. */
  private slots = 0
  private slotsOnClose = 0
  private readonly maxSlots = systemLimit('max_queued_events') / 2

  /** By default, half of the user's watches are left to editors and build tools. */
  constructor(
    private maxWatches = systemLimit('max_user_watches') / 2,
    private readonly openWatch = watchFolder,
  ) {}

  /** Undefined if the folder cannot be watched. `folder` ends in `/`. */
  open(folder: BytePath, onEvent: OnEvent): Watch | undefined {
    if (this.live.size >= this.maxWatches) {
      this.ranOut = true
      return undefined
    }
    try {
      const opened = this.openWatch(folder, (type, name) => {
        this.slots++
        onEvent(type, name)
      })
      this.live.add(opened)
      return opened
    } catch (error) {
      // Any other failure is about this folder, and listing it will report that.
      if (OUT_OF_WATCHES.has((error as NodeJS.ErrnoException).code ?? '')) this.giveUp()
      return undefined
    }
  }

  /**
   * The watch stays open until the next `settle`, because events still queued for a closed one would take slots
   * uncounted. Closing the last watch on a folder takes a slot too, which one that is `replaced` does not.
   */
  retire(old: Watch, replaced: boolean): void {
    if (!this.live.delete(old)) return
    this.retired.push(old)
    if (!replaced) this.slotsOnClose++
  }

  /** Waits until every event for an earlier write has been delivered. False if some may have been lost instead. */
  async settle(): Promise<boolean> {
    await drainQueue()
    if (this.retired.length > 0) {
      for (const old of this.retired.splice(0)) old.close()
      this.slots += this.slotsOnClose
      this.slotsOnClose = 0
      await drainQueue()
    }
    const complete = this.slots < this.maxSlots
    this.slots = 0
    return complete
  }

  /** The system has no watches left, so other programs are failing too. They get all of these back. */
  private giveUp(): void {
    this.ranOut = true
    this.maxWatches = 0
    for (const old of this.live) this.retire(old, false)
    this.slots = Infinity
  }
}
