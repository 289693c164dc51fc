// The file descriptors that this process was given.
import { fstatSync, lstatSync, readdirSync, readlinkSync, type Stats, statSync, write } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'

/** Stdout or stderr. */
export type Stream = 1 | 2

const LINUX = process.platform === 'linux'
const FOLDER = LINUX ? '/proc/self/fd' : '/dev/fd'
const RETRY_MS = 5

function attempt<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined // The descriptor is closed, or the system cannot tell.
  }
}

/** Whether Node made the pipe `fd` for itself: it then holds both ends, and the parent process has neither. */
function isOwnPipe(fd: number, links: Map<number, string | undefined>): boolean {
  const link = links.get(fd)
  const ends = [...links.keys()].filter((other) => links.get(other) === link)
  const modes = new Set(ends.map((end) => attempt(() => lstatSync(`${FOLDER}/${end}`).mode)))
  return modes.size > 1 && attempt(() => readlinkSync(`/proc/${process.ppid}/fd/${fd}`)) !== link
}

function inheritedOnLinux(open: number[]): number[] {
  const links = new Map(open.map((fd) => [fd, attempt(() => readlinkSync(`${FOLDER}/${fd}`))]))
  return open.filter((fd) => {
    const link = links.get(fd)
    return link && !link.startsWith('anon_inode:') && !(link.startsWith('pipe:') && isOwnPipe(fd, links))
  })
}

/** Node's pipes and event queues take the lowest free numbers, so any pipe past the first gap was inherited. */
function inheritedElsewhere(open: number[]): number[] {
  const stats = new Map(open.map((fd) => [fd, attempt(() => fstatSync(fd))]))
  let gap = 0
  while (stats.get(gap)) gap++
  const isFileLike = (stat: Stats): boolean => stat.isFile() || stat.isSocket() || stat.isCharacterDevice()
  return open.filter((fd) => stats.get(fd) && (fd > gap || isFileLike(stats.get(fd)!)))
}

/** The `stdio` entries from 3 on. Node closes inherited descriptors in a child unless they are named. */
export function extraDescriptors(): (number | 'ignore')[] {
  const open = attempt(() => readdirSync(FOLDER).map(Number)) ?? []
  const inherited = new Set(LINUX ? inheritedOnLinux(open) : inheritedElsewhere(open))
  const length = Math.max(2, ...inherited) - 2
  return Array.from({ length }, (_, index) => (inherited.has(index + 3) ? index + 3 : 'ignore'))
}

/** Whether stdout and stderr lead to one place, as after `2>&1`. Windows numbers no pipes. */
export function streamsAreJoined(): boolean {
  const [out, err] = [1, 2].map((fd) => attempt(() => fstatSync(fd, { bigint: true })))
  return !!out && !!err && out.ino !== 0n && out.ino === err.ino && out.dev === err.dev
}

export function isDiscarded(stream: Stream): boolean {
  const stat = attempt(() => fstatSync(stream))
  return !!stat?.isCharacterDevice() && stat.rdev === attempt(() => statSync('/dev/null').rdev)
}

const writeSome = promisify(write)

/** Bypasses `process.stdout`, which makes a pipe non-blocking for every process that shares it. */
export async function writeAll(stream: Stream, bytes: Uint8Array): Promise<void> {
  if (process.platform === 'win32') {
    // A Windows console needs Node's conversion from UTF-8. The callback has the error too.
    const target = stream === 1 ? process.stdout : process.stderr
    if (target.listenerCount('error') === 0) target.on('error', () => {})
    return new Promise((resolve, reject) => target.write(bytes, (error) => (error ? reject(error) : resolve())))
  }
  for (let done = 0; done < bytes.length; ) {
    try {
      done += (await writeSome(stream, bytes.subarray(done))).bytesWritten
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error
      await sleep(RETRY_MS)
    }
  }
}
