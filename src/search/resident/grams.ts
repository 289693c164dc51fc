// The index: for each block of text, a bitmap of the 4-byte sequences in it, with A-Z lowered. A block that lacks one
// of a literal's sequences cannot hold the literal. A set bit proves nothing, so candidates are always searched.
import type { Required } from '../pattern/program.js'
import { GRAM_HASH_BITS as HASH_BITS, hashOfGram } from '../scan/kernel.js'

/** The columns of the block table. `start` counts from the start of the file's text. */
export const Block = { bitsAt: 0, words: 1, start: 2, firstLine: 3, columns: 4 } as const

/** With this many bits for each distinct sequence, a third of a bitmap is set. */
const BITS_PER_GRAM = 2.5
/** Of the text, for bitmaps and rows together. Long blocks need less, and what they save goes to short ones. */
const MAX_SHARE = 0.115
const ROW_BYTES = Block.columns * Int32Array.BYTES_PER_ELEMENT
/** Each further sequence of a literal rules out less, and costs a pass over what is left. */
const MAX_PROBES = 16
const SAMPLE_EVERY = 16
const MIN_GARBAGE_WORDS = 1 << 16
/** They match `s` and `k` without case, which `Required` leaves to the index. */
const FOLD_TO_ASCII = [Buffer.from('\u017f'), Buffer.from('\u212a')]

const bitOf = (hash: number, words: number): number => Math.imul(hash, words) >>> (HASH_BITS - 5)

export interface Indexed {
  firstBlock: number
  blockCount: number
}

function grown(array: Int32Array, needed: number): Int32Array {
  if (needed <= array.length) return array
  const larger = new Int32Array(Math.max(needed, Math.ceil(array.length * 1.5)))
  larger.set(array)
  return larger
}

export class GramIndex {
  /** How many blocks there are, released ones included. A file's blocks are consecutive. */
  blocks = 0
  table: Int32Array = new Int32Array()
  private bits: Int32Array = new Int32Array()
  private usedWords = 0
  private garbageWords = 0
  /** The part of `MAX_SHARE` that the blocks so far have left unused, in bytes. */
  private saved = 0
  private candidates: Int32Array = new Int32Array()
  private hits: Int32Array = new Int32Array()
  /** How many of a sample of the blocks have had each hash. */
  private readonly frequency = new Uint32Array(1 << HASH_BITS)

  get bytes(): number {
    return this.usedWords * 4 + this.blocks * ROW_BYTES
  }

  /** Makes room for this much more text. Pages that are never written cost no memory, while growing would copy. */
  expect(textBytes: number, maxBytes: number): void {
    this.bits = grown(this.bits, Math.ceil(Math.min(this.usedWords * 4 + textBytes * MAX_SHARE, maxBytes) / 4))
  }

  /**
   * Adds `text`, which is whole lines with these distinct `hashes`, as the next block. It shares what has been saved
   * with `others` yet to come.
   */
  add(text: Buffer, hashes: Int32Array, start: number, firstLine: number, others: number): void {
    const count = hashes.length
    const opaque = FOLD_TO_ASCII.some((letter) => text.includes(letter))
    const share = text.length * MAX_SHARE - ROW_BYTES
    const budget = Math.floor((share + this.saved / (others + 1)) / 4)
    const words = Math.max(
      1,
      opaque ? 1 : Math.min(Math.ceil((count * BITS_PER_GRAM) / 32), budget, 1 << (HASH_BITS - 5)),
    )
    this.saved += share - words * 4
    const at = this.usedWords
    this.usedWords += words
    this.bits = grown(this.bits, this.usedWords)
    this.table = grown(this.table, (this.blocks + 1) * Block.columns)
    this.table.set([at, words, start, firstLine], this.blocks++ * Block.columns)
    const { bits, frequency } = this
    bits.fill(opaque ? -1 : 0, at, at + words)
    for (let i = 0; i < count; i++) {
      const bit = bitOf(hashes[i]!, words)
      bits[at + (bit >>> 5)]! |= 1 << bit
    }
    if (this.blocks % SAMPLE_EVERY === 0) for (let i = 0; i < count; i++) frequency[hashes[i]!]!++
  }

  release({ firstBlock, blockCount }: Indexed): void {
    for (let block = firstBlock; block < firstBlock + blockCount; block++)
      this.garbageWords += this.table[block * Block.columns + Block.words]! + Block.columns
  }

  get isWasteful(): boolean {
    return this.garbageWords > Math.max(MIN_GARBAGE_WORDS, this.usedWords / 8)
  }

  /** Closes the gaps that released blocks left. `owners` are all the others, in the order of their blocks. */
  compact(owners: Iterable<Indexed>): void {
    const { table, bits } = this
    this.blocks = this.usedWords = this.garbageWords = 0
    for (const owner of owners) {
      const from = owner.firstBlock * Block.columns
      table.copyWithin(this.blocks * Block.columns, from, from + owner.blockCount * Block.columns)
      owner.firstBlock = this.blocks
      for (let i = 0; i < owner.blockCount; i++) {
        const row = this.blocks++ * Block.columns
        const at = table[row + Block.bitsAt]!
        const words = table[row + Block.words]!
        bits.copyWithin(this.usedWords, at, at + words)
        table[row + Block.bitsAt] = this.usedWords
        this.usedWords += words
      }
    }
  }

  /** A flag for each block: 0 if it cannot hold a line with what is `required`. */
  mayMatch(required: Required): Uint8Array {
    this.candidates = grown(this.candidates, this.blocks)
    this.hits = grown(this.hits, this.blocks)
    const all = this.candidates.subarray(0, this.blocks)
    for (let block = 0; block < all.length; block++) all[block] = block
    const flags = new Uint8Array(this.blocks)
    const kept = this.narrow(all, required)
    for (let i = 0; i < kept.length; i++) flags[kept[i]!] = 1
    return flags
  }

  /** Overwrites `blocks`, and returns the part of it that is left. */
  private narrow(blocks: Int32Array, required: Required): Int32Array {
    if (required.kind === 'any' || blocks.length === 0) return blocks
    if (required.kind === 'literal')
      return this.probesFor(required.bytes).reduce((left, hash) => this.having(left, hash), blocks)
    if (required.kind === 'and') return required.parts.reduce((left, part) => this.narrow(left, part), blocks)
    const kept = new Uint8Array(this.blocks)
    const copy = new Int32Array(blocks.length)
    for (const part of required.parts) {
      copy.set(blocks)
      for (const block of this.narrow(copy, part)) kept[block] = 1
    }
    return blocks.filter((block) => kept[block] === 1)
  }

  /** The rarest first, which leaves the fewest blocks for the others. */
  private probesFor(literal: Uint8Array): number[] {
    const view = new DataView(literal.buffer, literal.byteOffset, literal.length)
    const hashes = new Set(Array.from({ length: literal.length - 3 }, (_, at) => hashOfGram(view.getInt32(at, true))))
    return [...hashes].sort((a, b) => this.frequency[a]! - this.frequency[b]!).slice(0, MAX_PROBES)
  }

  private having(blocks: Int32Array, hash: number): Int32Array {
    const { table, bits, hits } = this
    // Two loops, so that no look-up in the first waits for the one before it. Nearly all of them miss the cache.
    for (let i = 0; i < blocks.length; i++) {
      const row = blocks[i]! * Block.columns
      const bit = bitOf(hash, table[row + Block.words]!)
      hits[i] = (bits[table[row + Block.bitsAt]! + (bit >>> 5)]! >>> bit) & 1
    }
    let count = 0
    for (let i = 0; i < blocks.length; i++) {
      blocks[count] = blocks[i]!
      count += hits[i]!
    }
    return blocks.subarray(0, count)
  }
}
