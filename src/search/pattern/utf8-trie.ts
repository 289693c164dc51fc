import { TRIE_END } from './program.js'
import { type CharClass, clip, type Range } from './tree.js'

/** The smallest deterministic automaton for the bytes of one class. Its root is the last node. */
export type Trie = Edge[][]
type Edge = [low: number, high: number, next: number]

/** For each length of UTF-8 above one: its lead bytes and the code points that it may encode. */
const ENCODINGS = [
  { firstLead: 0xc0, leads: 32, span: 1 << 6, valid: [[0x80, 0x7ff]] },
  {
    firstLead: 0xe0,
    leads: 16,
    span: 1 << 12,
    valid: [
      [0x800, 0xd7ff],
      [0xe000, 0xffff],
    ],
  },
  { firstLead: 0xf0, leads: 5, span: 1 << 18, valid: [[0x10000, 0x10ffff]] },
] satisfies { firstLead: number; leads: number; span: number; valid: Range[] }[]

const built = new WeakMap<CharClass, Trie>()

export function trieOf(set: CharClass): Trie {
  const trie = built.get(set) ?? new TrieBuilder().build(set)
  built.set(set, trie)
  return trie
}

class TrieBuilder {
  private readonly nodes: Trie = []
  private readonly nodeByContent = new Map<string, number>()

  build({ unicode, ranges }: CharClass): Trie {
    const root = clip(ranges, 0, unicode ? 0x7f : 0xff).map(([low, high]): Edge => [low, high, TRIE_END])
    for (const { firstLead, leads, span, valid } of unicode ? ENCODINGS : []) {
      const encodable = valid.flatMap(([low, high]) => clip(ranges, low, high))
      root.push(...this.edges(encodable, firstLead, leads, span))
    }
    return [...this.nodes, root]
  }

  /** Edges for `count` bytes from `firstByte`, of which each stands for the next `span` values of `ranges`. */
  private edges(ranges: Range[], firstByte: number, count: number, span: number): Edge[] {
    if (span === 1) return ranges.map(([low, high]) => [firstByte + low, firstByte + high, TRIE_END])
    const edges: Edge[] = []
    for (let i = 0; i < count && ranges.length > 0; i++) {
      const base = i * span
      const inside = clip(ranges, base, base + span - 1).map(([low, high]): Range => [low - base, high - base])
      if (inside.length === 0) continue
      const next = this.node(inside, span)
      const last = edges.at(-1)
      if (last?.[2] === next && last[1] === firstByte + i - 1) last[1]++
      else edges.push([firstByte + i, firstByte + i, next])
    }
    return edges
  }

  /** The node that reads the continuation bytes of `ranges`, which lie within `span` values. */
  private node(ranges: Range[], span: number): number {
    const content = `${span}:${ranges}`
    const index = this.nodeByContent.get(content) ?? this.nodes.push(this.edges(ranges, 0x80, 64, span >> 6)) - 1
    this.nodeByContent.set(content, index)
    return index
  }
}
