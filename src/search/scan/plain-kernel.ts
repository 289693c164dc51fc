import { LINE_FEED, type Prefilter } from '../pattern/program.js'
import { Address, hashOfGram, type Kernel, type NeedleSearch, TEXT_PADDING } from './kernel.js'

/** The kernel in plain JavaScript, for where WebAssembly cannot run. */
export class PlainKernel implements Kernel {
  text = Buffer.alloc(TEXT_PADDING)
  readonly words = new Int32Array(Address.text >> 2)

  reserve(length: number): void {
    if (length + TEXT_PADDING <= this.text.length) return
    const grown = Buffer.alloc(Math.max(length + TEXT_PADDING, Math.floor(1.5 * this.text.length)))
    grown.set(this.text)
    this.text = grown
  }

  indexOf(byte: number, from: number, to: number): number {
    const { text } = this
    for (let at = from; at < to; at++) if (text[at] === byte) return at
    return -1
  }

  hasNul(from: number, to: number): boolean {
    return this.text.subarray(from, to).includes(0)
  }

  lineStart(floor: number, position: number): number {
    const { text } = this
    let at = position
    while (at > floor && text[at - 1] !== LINE_FEED) at--
    return at
  }

  countLines(from: number, to: number): number {
    const { text } = this
    let count = 0
    for (let at = from; at < to; at++) if (text[at] === LINE_FEED) count++
    return count
  }

  prepareSearch(prefilter: Prefilter): NeedleSearch | undefined {
    const [needle, ...others] = 'needles' in prefilter ? prefilter.needles : []
    if (!needle || others.length > 0 || needle.masks.some((mask) => mask !== 0)) return undefined
    const bytes = Buffer.from(needle.bytes)
    return (from, to) => this.text.subarray(0, to).indexOf(bytes, from)
  }

  listGrams(from: number, to: number): number {
    const seen = this.words.subarray(Address.gramBits >> 2, Address.grams >> 2).fill(0)
    const grams = this.words.subarray(Address.grams >> 2)
    let count = 0
    for (let at = from; at + 4 <= to; at++) {
      const hash = hashOfGram(this.text.readInt32LE(at))
      if ((seen[hash >>> 5]! >>> hash) & 1) continue
      seen[hash >>> 5]! |= 1 << hash
      grams[count++] = hash
    }
    return count
  }

  run(first: number, from: number, to: number): number {
    const { text, words } = this
    const classes = Address.classes >> 2
    const { stop } = Address
    let state = first
    let at = from
    for (; at < to; at++) {
      const next = words[(state + words[classes + text[at]!]!) >> 2]!
      if (next >= stop) break
      state = next
    }
    words[Address.lastState >> 2] = state
    return at
  }
}
