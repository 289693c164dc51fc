// The pipes through which a program's output reaches Winnow.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Readable, Writable } from 'node:stream'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Stream } from './descriptors.js'

/** Holds two pipes, on 4 and 5, from when it has said its process id until 3 is closed. */
const HOLD_PIPES = ': | { : | { read -r pid _ </proc/self/stat; echo "$pid" >&3; read -r _ <&3; } 5<&0; } 4<&0'
/** The most that Linux lets a pipe hold. More than this, after the program has ended, is from another process. */
const PIPE_BYTES = 1 << 20

export interface Pipe {
  reader: Readable
  /** The descriptor for the program. The caller closes it once the program has its copy. */
  writer: number
}

/**
 * Up to two real pipes, or none if they cannot be had. What Node calls a pipe is a socket, which Linux refuses to open
 * as `/dev/stdout` or `/dev/stderr`. So a shell makes the pipes, and they are opened through `/proc`.
 */
export async function openPipes(count: number): Promise<Pipe[]> {
  if (process.platform !== 'linux' || count === 0) return []
  const opened: number[] = []
  const shell = spawn('/bin/sh', ['-c', HOLD_PIPES], { stdio: ['ignore', 'ignore', 'ignore', 'pipe'], env: {} })
  const line = shell.stdio?.[3] as Socket | undefined
  try {
    const pid = await new Promise<number>((resolve, reject) => {
      shell.on('error', reject).on('exit', reject)
      line?.on('error', reject).once('data', (text) => resolve(Number(text)))
    })
    for (const fd of [4, 5].slice(0, count)) {
      for (const mode of ['r', 'w']) opened.push(openSync(`/proc/${pid}/fd/${fd}`, mode))
    }
    return Array.from({ length: count }, (_, index) => ({
      reader: new Socket({ fd: opened[2 * index]!, writable: false }),
      writer: opened[2 * index + 1]!,
    }))
  } catch {
    for (const fd of opened) closeSync(fd)
    return [] // There is no shell or no /proc, and so no /dev/stderr to open either.
  } finally {
    line?.destroy()
  }
}

/**
 * Feeds `take` until the pipe ends, or is empty once `over` has resolved. If `take` rejects, the pipe is closed, so the
 * program learns that its reader has gone as it would have without Winnow.
 */
export async function drain(
  reader: Readable,
  take: (bytes: Buffer) => Promise<void>,
  over?: Promise<unknown>,
): Promise<void> {
  let wake = (): void => {}
  let allowance = Infinity
  void over?.then(() => {
    allowance = PIPE_BYTES
    wake()
  })
  for (const event of ['readable', 'end', 'close', 'error']) reader.on(event, () => wake())
  try {
    while (allowance > 0 && !reader.destroyed && !reader.readableEnded) {
      const bytes: Buffer | null = reader.read()
      if (bytes) {
        allowance -= bytes.length
        await take(bytes)
      } else if (allowance === Infinity) {
        await new Promise<void>((resolve) => {
          wake = resolve
        })
      } else {
        // Between two turns of the event loop, Node has asked the system for more.
        await nextTurn().then(() => nextTurn())
        if (reader.readableLength === 0) return
      }
    }
  } catch {
    reader.destroy()
  }
}

/**
 * Leaves a pipe that a background process still writes to with a `cat`, which copies it to `target` until that process
 * closes it. The `cat` has a session of its own, because a server under `nohup` outlives its group's signals. Resolves
 * with false if there is no shell for it.
 */
export async function handOver(reader: Readable, target: Stream | 'ignore'): Promise<boolean> {
  if (reader.destroyed || reader.readableEnded) return true
  try {
    const relay = spawn('/bin/sh', ['-c', 'cat <&3; exec cat 3<&-'], {
      stdio: [reader, target, 'ignore', 'pipe'],
      cwd: '/',
      env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
      detached: true,
    })
    // What Node had read already goes first, through 3.
    const unread: Buffer = reader.read(reader.readableLength) ?? Buffer.alloc(0)
    reader.destroy()
    await once(relay, 'spawn')
    relay.unref()
    const first = relay.stdio[3] as Writable
    await new Promise((resolve) => first.on('error', resolve).end(unread, () => resolve(first.destroy())))
    return true
  } catch {
    reader.destroy()
    return false
  }
}
