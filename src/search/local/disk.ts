// The local filesystem in terms of byte paths. Everything here is synchronous, and meant for worker threads.
import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
} from 'node:fs'
import { getSystemErrorMap } from 'node:util'
import { type BytePath, isAscii } from '../select/byte-path.js'
import { byName } from '../select/order.js'
import type { Found } from '../select/rule-files.js'

export type Typed = Pick<Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'>

export interface Entry extends Typed {
  name: BytePath
}

/** A file can turn into a FIFO or a symlink between the listing and the read. It must then not block, nor be followed. */
const READ_FLAGS = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)
const READ_NO_LINK = READ_FLAGS | (constants.O_NOFOLLOW ?? 0)
const GONE = new Set(['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP'])
const LISTING = { withFileTypes: true, encoding: 'latin1' } as const
export const MAYBE_MISSING = { throwIfNoEntry: false } as const

export function systemPath(path: BytePath): string | Buffer {
  return isAscii(path) ? path : Buffer.from(path, 'latin1')
}

/** Whether the error only says that what was listed a moment ago is no longer there. */
export function isGone(error: unknown): boolean {
  return GONE.has((error as NodeJS.ErrnoException).code ?? '')
}

/** Such as `permission denied (EACCES)`: Node's own message also holds the absolute path. */
export function reasonFor(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException
  const known = getSystemErrorMap().get(errno ?? 0)
  return known ? `${known[1]} (${known[0]})` : message
}

export function openFile(path: BytePath, follow = false): number {
  return openSync(systemPath(path), follow ? READ_FLAGS : READ_NO_LINK)
}

export function firstNul(fd: number): number | undefined {
  const chunk = Buffer.allocUnsafe(1 << 16)
  for (let position = 0, length = -1; length !== 0; position += length) {
    length = readSync(fd, chunk, 0, chunk.length, position)
    const at = chunk.subarray(0, length).indexOf(0)
    if (at >= 0) return position + at
  }
  return undefined
}

/** On Windows a listing calls every reparse point a link, though OneDrive's are plain files and folders. */
export function trueType(listed: Typed, path: BytePath): Typed {
  if (process.platform !== 'win32' || !listed.isSymbolicLink()) return listed
  try {
    return lstatSync(systemPath(path))
  } catch {
    return listed // It has vanished, or could not be opened anyway.
  }
}

/** The entries of a folder, sorted by name. */
export function listFolder(path: BytePath): Entry[] {
  let entries: Entry[]
  try {
    entries = readdirSync(systemPath(path), LISTING)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === 'scandir') throw error
    // The filesystem gives no types, so Node called `lstat` on each name, which needs its true bytes.
    const raw = readdirSync(Buffer.from(path, 'latin1'), {
      withFileTypes: true,
      encoding: 'buffer',
    }) as Dirent<Buffer>[]
    entries = raw.map((entry) => Object.assign(entry, { name: entry.name.toString('latin1') }))
  }
  if (process.platform === 'win32')
    entries = entries.map((entry) => Object.assign(trueType(entry, path + entry.name), { name: entry.name }))
  return entries.sort(byName)
}

/** Answers a `Reading`. */
export function lookAt(path: BytePath): Found {
  const file = systemPath(path)
  let exists = false
  try {
    const stats = statSync(file, MAYBE_MISSING)
    if (!stats?.isFile()) return stats && 'other'
    exists = true
    const fd = openSync(file, READ_FLAGS)
    try {
      return fstatSync(fd).isFile() ? readFileSync(fd) : 'other'
    } finally {
      closeSync(fd)
    }
  } catch {
    return exists ? 'other' : undefined // As in ripgrep, an ignore file that cannot be read has no rules.
  }
}
