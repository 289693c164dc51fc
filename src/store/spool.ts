// A command's output, written as it arrives, so that it outlives a Winnow that is killed. A spool is one line of JSON
// and then the bytes. It lies among the originals, under a random id, so recall finds it and retention removes it.
import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'

const FORMAT_VERSION = 1
const UNFINISHED = '.unfinished'
const FINISHED = '.finished'
const MAX_COMMAND_CHARS = 200
/** More than a header takes, even if each character of its command is escaped. */
const HEADER_BYTES = 2048

export interface Spool {
  /** What `recall` takes. */
  id: string
  /** Throws if the bytes are not on disk. */
  append(bytes: Uint8Array): void
  /** Takes it off the list of unfinished runs. With `keep`, its id can still be recalled. Never throws. */
  close(keep: boolean): void
}

export interface UnfinishedRun {
  id: string
  command: string
  /** As an ISO date. */
  started: string
  bytes: number
  /** False if Winnow was killed. */
  running: boolean
}

export function originalsFolder(home: string): string {
  return join(home, 'recall', 'v1', 'originals')
}

/** Not from `node:crypto`, which every command would wait for. The id is no secret, and `wx` refuses a clash. */
function randomId(): string {
  return Array.from({ length: 16 }, () => Math.floor(Math.random() * 16).toString(16)).join('')
}

export function openSpool(home: string, command: string): Spool {
  const id = randomId()
  const path = join(originalsFolder(home), id)
  mkdirSync(originalsFolder(home), { recursive: true, mode: 0o700 })
  const fd = openSync(path + UNFINISHED, 'wx', 0o600)
  const about = { command: command.slice(0, MAX_COMMAND_CHARS), started: new Date().toISOString(), pid: process.pid }
  let header = Buffer.from(`${JSON.stringify({ v: FORMAT_VERSION, ...about })}\n`)
  return {
    id,
    append(bytes) {
      writeFileSync(fd, header.length > 0 ? Buffer.concat([header, bytes]) : bytes)
      header = Buffer.alloc(0)
    },
    close(keep) {
      try {
        closeSync(fd)
        if (keep) renameSync(path + UNFINISHED, path + FINISHED)
        else rmSync(path + UNFINISHED)
      } catch {
        // It was purged meanwhile, or retention will remove it.
      }
    },
  }
}

/** All that the run has printed so far, or nothing if `id` names no spool. */
export function readSpool(home: string, id: string): Buffer | undefined {
  for (const suffix of [UNFINISHED, FINISHED]) {
    try {
      const bytes = readFileSync(join(originalsFolder(home), id + suffix))
      return bytes.subarray(bytes.indexOf(10) + 1)
    } catch (error) {
      if (!isMissing(error)) throw error
    }
  }
  return undefined
}

function isMissing(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false // It has ended, or its number now belongs to another user's process.
  }
}

function describe(folder: string, name: string): UnfinishedRun[] {
  try {
    const head = Buffer.alloc(HEADER_BYTES)
    const fd = openSync(join(folder, name), 'r')
    readSync(fd, head)
    closeSync(fd)
    const end = head.indexOf(10)
    const { v, command, started, pid } = JSON.parse(head.toString('utf8', 0, end))
    if (v !== FORMAT_VERSION) return []
    const bytes = statSync(join(folder, name)).size - end - 1
    const id = name.slice(0, -UNFINISHED.length)
    return [{ id, command: String(command), started: String(started), bytes, running: isRunning(pid) }]
  } catch {
    return [] // It has just finished, or was killed before it held anything.
  }
}

/** The runs that are under way or were killed, newest first. */
export function unfinishedRuns(home: string): UnfinishedRun[] {
  const folder = originalsFolder(home)
  try {
    return readdirSync(folder)
      .flatMap((name) => (name.endsWith(UNFINISHED) ? describe(folder, name) : []))
      .sort((a, b) => b.started.localeCompare(a.started))
  } catch (error) {
    if (isMissing(error)) return []
    throw error
  }
}
