// The index: for each block of text, a bitmap of the 4-byte sequences in it, without case. A block that lacks one of a
// literal's sequences cannot hold the literal. A set bit proves nothing, so candidates are always searched.
//
// Bitmaps of one size are interleaved in groups of 32: word i of a group holds bit i of each. Nearly every look-up
// misses the processor's cache, and this way one answers for 32 blocks.
import type { Required } from '../pattern/program.js'
import { GRAM_HASH_BITS, hashOfGram } from '../scan/kernel.js'

/** The columns of the block table. `slot` is 32 times its group plus its bit. `start` counts in the file's text. */
export const Block = { slot: 0, start: 1, firstLine: 2, columns: 3 } as const

/** With this many bits for each distinct sequence, a quarter of a bitmap is set. */
const BITS_PER_GRAM = 3.5
/** Of the text, for bitmaps and rows together. Long blocks need less, and what they save goes to short ones. */
const MAX_SHARE = 0.115
/** With the entry that leads from the slot back to the block. */
const ROW_BYTES = (Block.columns + 1) * Int32Array.BYTES_PER_ELEMENT
const MAX_WORDS = 1 << (GRAM_HASH_BITS - 5)
/** Each further sequence of a literal rules out less, and costs a pass over the groups. */
const MAX_PROBES = 32
const MIN_GARBAGE_BLOCKS = 1024
/** They match `s` and `k` without case, which `Required` leaves to the index. */
const FOLD_TO_ASCII = [Buffer.from('\u017f'), Buffer.from('\u212a')]

const bitOf = (hash: number, words: number): number => Math.imul(hash, words) >>> (GRAM_HASH_BITS - 5)

/** Rounds down to three significant bits, so that there are few sizes and their groups fill up. */
function usualSize(words: number): number {
  const shift = Math.max(0, 29 - Math.clz32(words))
  return (words >> shift) << shift
}

export interface Indexed {
  firstBlock: number
  blockCount: number
}

export function grown(array: Int32Array, needed: number): Int32Array {
  if (needed <= array.length) return array
  const larger = new Int32Array(Math.max(needed, Math.ceil(array.length * 1.5)))
  larger.set(array)
  return larger
}

export class GramIndex {
  /** How many blocks there are, released ones included. A file's blocks are consecutive. */
  blocks = 0
  /** What the blocks that have not been released take. */
  bytes = 0
  table: Int32Array = new Int32Array()
  private garbageBlocks = 0
  private bits: Int32Array = new Int32Array()
  private usedWords = 0
  /** For each group: where it starts in `bits`, the size of its bitmaps in words, and a bit for each slot in use. */
  private readonly starts: number[] = []
  private readonly sizes: number[] = []
  private inUse: Int32Array = new Int32Array()
  private blockInSlot: Int32Array = new Int32Array()
  /** By size. Their bits are clear. */
  private readonly freeSlots = new Map<number, number[]>()
  /** The part of `MAX_SHARE` that the blocks so far have left unused, in bytes. */
  private saved = 0

  /** Makes room for this much more text. Pages that are never written cost no memory, while growing would copy. */
  expect(textBytes: number, maxBytes: number): void {
    this.bits = grown(this.bits, Math.ceil(Math.min(this.bytes + textBytes * MAX_SHARE, maxBytes) / 4))
  }

  /**
   * Adds `text`, which is whole lines with these distinct `hashes`, as the next block. It shares what has been saved
   * with `others` yet to come.
   */
  add(text: Buffer, hashes: Int32Array, start: number, firstLine: number, others: number): void {
    const opaque = FOLD_TO_ASCII.some((letter) => text.includes(letter))
    const share = text.length * MAX_SHARE - ROW_BYTES
    const budget = Math.floor((share + this.saved / (others + 1)) / 4)
    const wanted = opaque ? 1 : Math.ceil((hashes.length * BITS_PER_GRAM) / 32)
    const words = usualSize(Math.max(1, Math.min(wanted, budget, MAX_WORDS)))
    this.saved += share - words * 4
    this.bytes += words * 4 + ROW_BYTES

    const slot = this.takeSlot(words)
    this.blockInSlot[slot] = this.blocks
    this.table = grown(this.table, (this.blocks + 1) * Block.columns)
    this.table.set([slot, start, firstLine], this.blocks++ * Block.columns)
    const { bits } = this
    const at = this.starts[slot >> 5]!
    const own = 1 << slot
    if (opaque) for (let bit = 0; bit < 32; bit++) bits[at + bit]! |= own
    else for (let i = 0; i < hashes.length; i++) bits[at + bitOf(hashes[i]!, words)]! |= own
  }

  release({ firstBlock, blockCount }: Indexed): void {
    const { bits } = this
    this.garbageBlocks += blockCount
    for (let block = firstBlock; block < firstBlock + blockCount; block++) {
      const slot = this.table[block * Block.columns + Block.slot]!
      const group = slot >> 5
      const words = this.sizes[group]!
      const others = ~(1 << slot)
      for (let at = this.starts[group]!, end = at + 32 * words; at < end; at++) bits[at]! &= others
      this.inUse[group]! &= others
      this.freeSlots.get(words)!.push(slot)
      this.bytes -= words * 4 + ROW_BYTES
    }
  }

  get isWasteful(): boolean {
    return this.garbageBlocks > Math.max(MIN_GARBAGE_BLOCKS, this.blocks / 8)
  }

  /** Closes the gaps that released blocks left in the table. `owners` are all the others, in the order of their blocks. */
  compact(owners: Iterable<Indexed>): void {
    const { table } = this
    this.blocks = this.garbageBlocks = 0
    for (const owner of owners) {
      const from = owner.firstBlock * Block.columns
      table.copyWithin(this.blocks * Block.columns, from, from + owner.blockCount * Block.columns)
      owner.firstBlock = this.blocks
      for (let i = 0; i < owner.blockCount; i++, this.blocks++)
        this.blockInSlot[table[this.blocks * Block.columns + Block.slot]!] = this.blocks
    }
  }

  /** A flag for each block: 0 if it cannot hold a line with what is `required`. */
  mayMatch(required: Required): Uint8Array {
    const slots = this.inUse.slice(0, this.sizes.length)
    this.narrow(slots, required)
    const flags = new Uint8Array(this.blocks)
    for (let group = 0; group < slots.length; group++) {
      for (let left = slots[group]!; left !== 0; left &= left - 1)
        flags[this.blockInSlot[32 * group + 31 - Math.clz32(left & -left)]!] = 1
    }
    return flags
  }

  /** `slots` has a word for each group. The bits of those that cannot match are cleared. */
  private narrow(slots: Int32Array, required: Required): void {
    if (required.kind === 'any') return
    if (required.kind === 'literal') {
      const { buffer, byteOffset, length } = required.bytes
      const view = new DataView(buffer, byteOffset, length)
      const step = Math.ceil((length - 3) / MAX_PROBES)
      for (let at = 0; at + 4 <= length; at += step) this.keepHaving(slots, hashOfGram(view.getInt32(at, true)))
    } else if (required.kind === 'and') for (const part of required.parts) this.narrow(slots, part)
    else {
      const before = slots.slice()
      slots.fill(0)
      for (const part of required.parts) {
        const kept = before.slice()
        this.narrow(kept, part)
        for (let group = 0; group < slots.length; group++) slots[group]! |= kept[group]!
      }
    }
  }

  private keepHaving(slots: Int32Array, hash: number): void {
    const { bits, starts, sizes } = this
    for (let group = 0; group < slots.length; group++)
      if (slots[group] !== 0) slots[group]! &= bits[starts[group]! + bitOf(hash, sizes[group]!)]!
  }

  private takeSlot(words: number): number {
    if (!this.freeSlots.has(words)) this.freeSlots.set(words, [])
    const free = this.freeSlots.get(words)!
    if (free.length === 0) {
      const groups = this.sizes.push(words)
      this.starts.push(this.usedWords)
      this.usedWords += 32 * words
      this.bits = grown(this.bits, this.usedWords)
      this.inUse = grown(this.inUse, groups)
      this.blockInSlot = grown(this.blockInSlot, 32 * groups)
      for (let i = 1; i <= 32; i++) free.push(32 * groups - i)
    }
    const slot = free.pop()!
    this.inUse[slot >> 5]! |= 1 << slot
    return slot
  }
}
