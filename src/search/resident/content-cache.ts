import { copyShared } from '../local/plan.js'
import { NONE } from './nodes.js'

export interface Cached {
  cachedAt: number
  textLength: number
}

const MIN_GARBAGE_BYTES = 1 << 20

/** File text in memory that all threads share. Text is never overwritten, since a search may still be reading it. */
export class ContentCache {
  memory: Uint8Array = new Uint8Array()
  used = 0
  private garbage = 0

  constructor(private readonly capacity: number) {}

  hasRoomFor(length: number): boolean {
    return this.used + length <= this.capacity
  }

  /** Adds to the text that was last appended. The caller has asked `hasRoomFor`. */
  append(text: Uint8Array): void {
    // Pages that are never written cost no memory.
    if (this.memory.length === 0) this.memory = new Uint8Array(new SharedArrayBuffer(this.capacity))
    copyShared(text, Buffer.from(this.memory.buffer), this.used)
    this.used += text.length
  }

  release({ cachedAt, textLength }: Cached): void {
    if (cachedAt !== NONE) this.garbage += textLength
  }

  get isWasteful(): boolean {
    return this.garbage > Math.max(this.used / 4, Math.min(MIN_GARBAGE_BYTES, this.capacity / 4))
  }

  /** Moves the text of `owners` to new memory, and leaves the old to the searches that hold it. */
  compact(owners: Iterable<Cached>): void {
    const old = this.memory
    this.memory = new Uint8Array()
    this.used = this.garbage = 0
    for (const owner of owners) {
      if (owner.cachedAt === NONE) continue
      const text = old.subarray(owner.cachedAt, owner.cachedAt + owner.textLength)
      owner.cachedAt = this.used
      this.append(text)
    }
  }
}
