import { type Automaton, Op, TRIE_END } from './program.js'

/** The trie node of a thread that is between characters. */
export const NO_NODE = -1
const NO_EDGE = -2

/**
 * Moves the threads of an automaton over one byte, for the DFA and for match spans alike. A thread is an instruction
 * and, in the middle of a character, the node that it has reached in that instruction's trie.
 */
export class Stepper {
  /** The threads that survived, as pairs, in order of preference. An instruction yields at most three. */
  readonly next: Int32Array
  length = 0
  private readonly visitedAt: Float64Array
  private readonly stack: Int32Array
  private round = 0
  private byte = 0
  private looks = 0

  constructor(private readonly automaton: Automaton) {
    const instructions = automaton.code.length / 3
    this.next = new Int32Array(6 * instructions)
    this.visitedAt = new Float64Array(automaton.code.length)
    this.stack = new Int32Array(instructions + 1)
  }

  /** Starts a position where the assertions in `looks` hold and `byte` comes next. */
  begin(byte: number, looks: number): void {
    this.byte = byte
    this.looks = looks
    this.length = 0
    this.round++
  }

  /** Advances one thread. True if it matches before the byte, in which case its less preferred branches are dropped. */
  advance(instruction: number, node: number): boolean {
    if (node !== NO_NODE) {
      this.consume(instruction, node)
      return false
    }
    const { stack, visitedAt, round } = this
    const { code } = this.automaton
    stack[0] = instruction
    for (let depth = 1; depth > 0; ) {
      const at = stack[--depth]!
      if (visitedAt[at] === round) continue
      visitedAt[at] = round
      const op = code[at]
      if (op === Op.step) this.consume(at, code[at + 1]!)
      else if (op === Op.split) {
        stack[depth++] = code[at + 2]!
        stack[depth++] = code[at + 1]!
      } else if (op === Op.match) return true
      else if (this.looks & code[at + 1]!) stack[depth++] = code[at + 2]!
    }
    return false
  }

  /** Adds threads that an earlier round worked out. They may repeat some of this round's, which does no harm. */
  adopt(threads: Int32Array): void {
    for (let i = 0; i < threads.length; i++) this.next[this.length++] = threads[i]!
  }

  private consume(instruction: number, node: number): void {
    const { code, tries } = this.automaton
    const target = follow(tries, node, this.byte)
    if (target === NO_EDGE) return
    this.next[this.length++] = target === TRIE_END ? code[instruction + 2]! : instruction
    this.next[this.length++] = target === TRIE_END ? NO_NODE : target
  }
}

/** The trie node that `byte` leads to, `TRIE_END`, or `NO_EDGE`. */
export function follow(tries: Int32Array, node: number, byte: number): number {
  const end = node + 1 + 3 * tries[node]!
  for (let edge = node + 1; edge < end && byte >= tries[edge]!; edge += 3) {
    if (byte <= tries[edge + 1]!) return tries[edge + 2]!
  }
  return NO_EDGE
}
