// Finds what the groups of a pattern captured, inside a match that is already known. Only replacements need that.
import { buildAutomaton } from './automaton.js'
import { type PatternOptions, treeOf } from './compile.js'
import { looksAt } from './looks.js'
import { type Automaton, Op, TRIE_END } from './program.js'
import type { Span } from './spans.js'
import { follow } from './stepper.js'
import { leavesOf } from './tree.js'

/** The marks that a path through the automaton has passed, the latest first. */
interface Trail {
  slot: number
  position: number
  earlier: Trail | undefined
}

export class GroupFinder {
  private readonly automaton: Automaton
  private readonly numbers = new Map<string, number>()

  constructor(options: PatternOptions) {
    const { tree } = treeOf(options, true)
    this.automaton = buildAutomaton(tree)
    for (const leaf of leavesOf(tree)) if (leaf.kind === 'mark' && leaf.name) this.numbers.set(leaf.name, leaf.slot / 2)
  }

  /** Looks up the groups of `match` by number or name. One that does not exist, or took no part, has no span. */
  within(text: Uint8Array, match: Span): (group: number | string) => Span | undefined {
    const slots = new Map([
      [0, match[0]],
      [1, match[1]],
    ])
    for (let mark = this.trace(text, match); mark; mark = mark.earlier)
      if (!slots.has(mark.slot)) slots.set(mark.slot, mark.position)
    return (group) => {
      const slot = 2 * (typeof group === 'number' ? group : (this.numbers.get(group) ?? -1))
      return slots.has(slot) ? [slots.get(slot)!, slots.get(slot + 1)!] : undefined
    }
  }

  /** Backtracks along the preferred paths. No instruction is tried twice at one position, so the time is linear. */
  private trace(text: Uint8Array, [start, end]: Span): Trail | undefined {
    const { code, wordRanges } = this.automaton
    const tried = new Map<number, Set<number>>()
    const pending: [number, number, Trail | undefined][] = [[this.automaton.start, start, undefined]]
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [at, position, trail] = next
      const [op, first, second] = [code[at], code[at + 1]!, code[at + 2]!]
      if (op === Op.match && position === end) return trail
      if (op === Op.split) {
        const here = tried.get(position) ?? new Set()
        if (!here.has(at)) pending.push([second, position, trail], [first, position, trail])
        tried.set(position, here.add(at))
      } else if (op === Op.mark) pending.push([second, position, { slot: first, position, earlier: trail }])
      else if (op === Op.look && looksAt(text, position, wordRanges) & first) pending.push([second, position, trail])
      else if (op === Op.step) {
        let [node, after] = [first, position]
        while (node >= 0 && after < end) node = follow(this.automaton.tries, node, text[after++]!)
        if (node === TRIE_END) pending.push([second, after, trail])
      }
    }
    return undefined
  }
}
