import { closeSync, fstatSync, readSync } from 'node:fs'
import type { LineSink, Read, Scanner } from '../scan/scanner.js'
import type { BytePath } from '../select/byte-path.js'
import { firstNul, openFile } from './disk.js'
import { copyShared, type Plan, Shortcut } from './plan.js'

/** A mount below the target may return whole pages at a time, so such a read proves nothing. */
const PAGE_BYTES = 4096

/** A FIFO or a device, which could be read for ever. */
export class NotAFile extends Error {
  override message = 'not a regular file'
}

/** The ways to get one file's text to the scanner. Each returns the matching lines, and sends on the first `limit`. */
export class FileSearch {
  /** On a local disk, which saves the read that finds nothing. It is not so in /proc, nor on every mount. */
  shortReadEnds = false
  followsLinks = false
  private fd = -1
  private ended = false
  private nulAt: number | undefined

  constructor(
    private readonly scanner: Scanner,
    private readonly sink: LineSink,
  ) {}

  /** A file that a walk found. */
  walked(path: BytePath, limit: number): number {
    this.open(path)
    try {
      return this.scanner.scanFile(this.read, { sink: this.sink, limit })
    } finally {
      closeSync(this.fd)
    }
  }

  /** A file that the query named, which is searched even if it is binary. */
  named(path: BytePath, limit: number): { count: number; binaryAt: number | undefined } {
    this.open(path)
    try {
      if (!fstatSync(this.fd).isFile()) throw new NotAFile()
      const count = this.scanner.scanFile(this.read, { named: true, sink: this.sink, limit })
      return { count, binaryAt: count > 0 ? this.binaryAt() : undefined }
    } finally {
      closeSync(this.fd)
    }
  }

  /** Where the open file has its first NUL byte, if the scan has come to one. */
  binaryAt(): number | undefined {
    if (this.scanner.sawNul) this.nulAt ??= firstNul(this.fd)
    return this.nulAt
  }

  /** A file whose shortcut starts at `at` in the plan. */
  planned(path: BytePath, limit: number, plan: Plan, at: number): number {
    const { numbers } = plan
    if (numbers[at + Shortcut.cachedAt]! >= 0) return this.ranges(plan, at, limit)
    const size = numbers[at + Shortcut.size]!
    this.open(path)
    try {
      if (numbers[at + Shortcut.rangeCount]! > 0) {
        // If it has been written to since the query began, the ranges may no longer be whole lines.
        const stats = fstatSync(this.fd)
        if (stats.size === size && stats.ctimeMs === numbers[at + Shortcut.ctimeMs]) return this.ranges(plan, at, limit)
      }
      return this.scanner.scanFile(this.read, { sink: this.sink, limit })
    } finally {
      closeSync(this.fd)
    }
  }

  private ranges({ numbers, cache }: Plan, at: number, limit: number): number {
    const cachedAt = numbers[at + Shortcut.cachedAt]!
    const first = at + Shortcut.ranges
    const end = first + numbers[at + Shortcut.rangeCount]! * Shortcut.rangeLength
    let count = 0
    for (let range = first; range < end; range += Shortcut.rangeLength) {
      const start = numbers[range]!
      let length = numbers[range + 1]!
      const text = this.scanner.reserve(length)
      if (cachedAt >= 0) copyShared(cache.subarray(cachedAt + start, cachedAt + start + length), text, 0)
      else length = readSync(this.fd, text, 0, length, start)
      count += this.scanner.scanBlock(length, { firstLine: numbers[range + 2]!, sink: this.sink, limit: limit - count })
    }
    return count
  }

  private open(path: BytePath): void {
    this.fd = openFile(path, this.followsLinks)
    this.ended = false
    this.nulAt = undefined
  }

  private readonly read: Read = (into, offset, length) => {
    if (this.ended) return 0
    const count = readSync(this.fd, into, offset, length, null)
    this.ended = this.shortReadEnds && count < length && count % PAGE_BYTES !== 0
    return count
  }
}
