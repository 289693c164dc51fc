import type { Readable, Writable } from 'node:stream'
import { MAX_BYTES } from '../../conversation/shorten.js'

interface Chunk {
  /** The stream that it would have gone to. */
  target: Writable
  bytes: Buffer
}

/** Holds what streams print. Past `MAX_BYTES` it stops holding, and lets everything through as it comes. */
export class Capture {
  private chunks: Chunk[] = []
  private readonly routes = new Map<Readable, Writable>()
  private size = 0
  overflowed = false

  /** With `mayOverflow` unset, `from` is ended at the limit instead. */
  constructor(private readonly mayOverflow: boolean) {}

  add(from: Readable, target: Writable): void {
    this.routes.set(from, target)
    // The reader has gone, which the program then learns as it would have without Winnow.
    target.on('error', () => from.destroy())
    from.on('data', (bytes: Buffer) => {
      if (this.overflowed) return
      this.chunks.push({ target, bytes })
      this.size += bytes.length
      if (this.size > MAX_BYTES) this.overflow()
    })
  }

  private overflow(): void {
    this.overflowed = true
    if (this.mayOverflow) void this.replay()
    for (const [from, target] of this.routes) {
      if (this.mayOverflow) from.pipe(target, { end: false })
      else from.destroy()
    }
  }

  /** Everything in the order that it came, except that no stream breaks into a line of another. */
  merged(): Buffer {
    const parts: Buffer[] = []
    const unfinished = new Map<Writable, Buffer[]>()
    for (const { target, bytes } of this.chunks) {
      const end = bytes.lastIndexOf(10) + 1
      const held = unfinished.get(target) ?? []
      if (end > 0) for (const part of [...held.splice(0), bytes.subarray(0, end)]) parts.push(part)
      held.push(bytes.subarray(end))
      unfinished.set(target, held)
    }
    return Buffer.concat(parts.concat([...unfinished.values()].flat()))
  }

  /** Writes each chunk to its own stream, unchanged. */
  async replay(): Promise<void> {
    const write = ({ target, bytes }: Chunk): Promise<unknown> => new Promise((done) => target.write(bytes, done))
    await Promise.all(this.chunks.splice(0).map(write))
  }
}
