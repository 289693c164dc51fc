import { copyShared } from '../local/plan.js'
import { NONE } from './nodes.js'

export interface Cached {
  cachedAt: number
  textLength: number
}

const MIN_GARBAGE_BYTES = 1 << 20

/** File text in memory that all threads share. Only `compact` overwrites any, since a search may be reading it. */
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

  /**
   * Closes the gaps between `owners`, which come in the order of their text. No search may be running. It works in
   * place, because old shared memory stays resident until every thread that saw it has collected its garbage.
   */
  compact(owners: Iterable<Cached>): void {
    this.used = this.garbage = 0
    for (const owner of owners) {
      const { cachedAt, textLength } = owner
      if (cachedAt === NONE) continue
      if (cachedAt !== this.used) this.memory.copyWithin(this.used, cachedAt, cachedAt + textLength)
      owner.cachedAt = this.used
      this.used += textLength
    }
  }
}
