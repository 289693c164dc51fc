import { type Stats, statSync } from 'node:fs'
import { lookAt, MAYBE_MISSING, systemPath } from '../local/disk.js'
import type { BytePath } from '../select/byte-path.js'
import { type Reading, readNow } from '../select/rule-files.js'

/** The part of `fs.Stats` that changes when a file does. */
export interface Stamp {
  size: number
  mtimeMs: number
  ctimeMs: number
  ino: number
}

/** Timestamps advance in ticks: up to 16 ms where they have fractions, and up to 2 s where they have none. */
const FINE_TICK_MS = 50
const COARSE_TICK_MS = 3000

export function sameStamp(a: Stamp, b: Stamp): boolean {
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino
}

/** Whether a write just after `now` could leave the stamp as it is. Such a stamp proves nothing, now or later. */
export function isYoung({ mtimeMs, ctimeMs }: Stamp, now: number): boolean {
  return withinTick(mtimeMs, now) || withinTick(ctimeMs, now)
}

function withinTick(time: number, now: number): boolean {
  return Math.abs(now - time) < (time % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS)
}

function stampOf(path: BytePath): Stats | undefined {
  try {
    return statSync(systemPath(path), MAYBE_MISSING)
  } catch {
    return undefined // `lookAt` takes it for absent too.
  }
}

/**
 * Something read from ignore files, with the stamps of all that it looked at. Many of those lie where no watcher
 * sees them: above the root, in the home folder, in `.git`, behind a symlink.
 */
export class Tracked<Value> {
  readonly value: Value
  private readonly sources: { path: BytePath; stamp: Stats | undefined }[] = []
  /** A stamp was young, or a read failed that may succeed next time. */
  private unproven = false
  /** Whether it can go out of date with no event in its folder: through another hard link, or after a failed read. */
  changesUnheard = false

  constructor(reading: Reading<Value>) {
    const now = Date.now()
    this.value = readNow(reading, (path) => {
      const stamp = stampOf(path)
      this.sources.push({ path, stamp })
      if (stamp?.isFile() && isYoung(stamp, now)) this.unproven = true
      if (stamp && stamp.nlink > 1) this.changesUnheard = true
      const found = stamp && lookAt(path)
      if (stamp?.isFile() && !(found instanceof Uint8Array)) this.unproven = this.changesUnheard = true
      return found
    })
  }

  isCurrent(): boolean {
    if (this.unproven) return false
    return this.sources.every(({ path, stamp }) => {
      const current = stampOf(path)
      if (!current || !stamp) return current === stamp
      // Of a folder only its being there counts. Nearly every git command changes the stamp of `.git`.
      return stamp.isFile() ? sameStamp(current, stamp) : !current.isFile()
    })
  }
}
