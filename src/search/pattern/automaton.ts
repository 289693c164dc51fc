// Thompson's construction, built backwards: each piece is emitted knowing the instruction that follows it.
// A class is one instruction that points at a shared trie, so `\w{1000}` costs no more than `a{1000}`.
import { unicodeWordRanges } from './classes.js'
import { UNICODE_LOOKS } from './looks.js'
import { tooLarge } from './messages.js'
import { type Automaton, Op, TRIE_END } from './program.js'
import { type CharClass, minBytes, type Tree } from './tree.js'
import { type Trie, trieOf } from './utf8-trie.js'

const MAX_INSTRUCTIONS = 500_000
let wordRanges: Int32Array | undefined

export function buildAutomaton(tree: Tree): Automaton {
  const builder = new Builder()
  const start = builder.emit(tree, builder.add(Op.match, 0, 0))
  const { code, tries, looks } = builder
  return {
    code: Int32Array.from(code),
    start,
    tries: Int32Array.from(tries),
    looks,
    wordRanges: looks & UNICODE_LOOKS ? sharedWordRanges() : new Int32Array(),
  }
}

function sharedWordRanges(): Int32Array {
  wordRanges ??= Int32Array.from(unicodeWordRanges().flat())
  return wordRanges
}

class Builder {
  readonly code: number[] = []
  readonly tries: number[] = []
  looks = 0
  private readonly roots = new Map<CharClass | number, number>()

  add(op: number, first: number, second: number): number {
    if (this.code.length >= 3 * MAX_INSTRUCTIONS) throw tooLarge()
    return this.code.push(op, first, second) - 3
  }

  emit(tree: Tree, next: number): number {
    switch (tree.kind) {
      case 'literal':
        return tree.bytes.reduceRight((after, byte) => this.add(Op.step, this.root(byte), after), next)
      case 'class':
        return this.add(Op.step, this.root(tree), next)
      case 'look':
        this.looks |= tree.look
        return this.add(Op.look, tree.look, next)
      case 'mark':
        return this.add(Op.mark, tree.slot, next)
      case 'concat':
        return tree.parts.reduceRight((after, part) => this.emit(part, after), next)
      case 'either':
        return this.either(tree.parts, next)
      case 'repeat':
        return this.repeat(tree, next)
    }
  }

  private either(parts: Tree[], next: number): number {
    if (parts.length === 0) return this.emit({ kind: 'class', unicode: false, ranges: [] }, next)
    return parts.map((part) => this.emit(part, next)).reduceRight((rest, entry) => this.add(Op.split, entry, rest))
  }

  private repeat({ min, max, greedy, body }: Tree & { kind: 'repeat' }, next: number): number {
    const optional = (entry: number) => (greedy ? this.add(Op.split, entry, next) : this.add(Op.split, next, entry))
    let entry = next
    let copies = min
    if (max === Infinity) {
      const loop = optional(next)
      entry = this.emit(body, loop)
      this.code[loop + (greedy ? 1 : 2)] = entry
      // As in Rust, `x*` becomes `(x+)?` only when `x` can match nothing. The shape decides which match is preferred.
      if (min === 0) return minBytes(body) > 0 ? loop : optional(entry)
      copies--
    } else for (let i = min; i < max; i++) entry = optional(this.emit(body, entry))
    for (let i = 0; i < copies; i++) entry = this.emit(body, entry)
    return entry
  }

  /** Where the trie of a class, or of one byte, starts. */
  private root(set: CharClass | number): number {
    const root = this.roots.get(set) ?? this.addTrie(typeof set === 'number' ? [[[set, set, TRIE_END]]] : trieOf(set))
    this.roots.set(set, root)
    return root
  }

  private addTrie(trie: Trie): number {
    const offsets: number[] = []
    for (const edges of trie) {
      offsets.push(this.tries.push(edges.length) - 1)
      for (const [low, high, next] of edges) this.tries.push(low, high, next === TRIE_END ? next : offsets[next]!)
    }
    return offsets.at(-1)!
  }
}
