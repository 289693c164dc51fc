// Works out which literal text every match must hold. The prefilter and the index query both come from the result.
import { FOLDS_TO_ASCII } from './parse.js'
import type { Required } from './program.js'
import type { CharClass, Tree } from './tree.js'

/** A string with one byte in each code unit, to which these two marks may be added. */
export type Text = string
/** Marks a lower-case ASCII letter that matches in either case. */
export const EITHER_CASE = 0x100
/** Marks a letter that also matches its form in `FOLDS_TO_ASCII`. */
export const WIDE_FORM = 0x200

/** An empty `and` asks for nothing, and an empty `or` cannot be met. */
export type Condition = Text | { kind: 'and' | 'or'; parts: Condition[] }

export interface Literals {
  condition: Condition
  /** All that the tree can match, assertions aside, if that is a short list. */
  whole?: Text[]
  /** Every match starts with one of these and ends with one of these. */
  edges?: Text[]
}

/** Beyond these, spelling out the alternatives costs more than it rules out. */
const MAX_PRODUCT = 16
const MAX_CLASS_MEMBERS = 4
const MAX_COPIES = 16
const GRAM_BYTES = 4

const UNKNOWN: Literals = { condition: { kind: 'and', parts: [] } }
const anyOf = (parts: Condition[]): Condition => (parts.length === 1 ? parts[0]! : { kind: 'or', parts })
const oneOf = (whole: Text[]): Literals => ({ condition: anyOf(whole), whole })
const product = (heads: Text[], tails: Text[]): Text[] => heads.flatMap((head) => tails.map((tail) => head + tail))
const fits = (heads: Text[], tails: Text[]): boolean =>
  heads.length === 1 || tails.length === 1 || heads.length * tails.length <= MAX_PRODUCT

export function findLiterals(tree: Tree): Literals {
  switch (tree.kind) {
    case 'literal':
      return oneOf([Buffer.from(tree.bytes).toString('latin1')])
    case 'class':
      return inClass(tree)
    case 'look':
    case 'mark':
      return oneOf([''])
    case 'repeat':
      return inRepeat(findLiterals(tree.body), tree.min, tree.max)
    case 'concat':
      return inSequence(tree.parts.map(findLiterals))
    case 'either': {
      const parts = tree.parts.map(findLiterals)
      const whole = parts.every((part) => part.whole) ? parts.flatMap((part) => part.whole!) : undefined
      const condition = anyOf(parts.map((part) => part.condition))
      return whole && whole.length <= 4 * MAX_PRODUCT ? { condition, whole } : { condition }
    }
  }
}

function inClass({ unicode, ranges }: CharClass): Literals {
  if (ranges.reduce((sum, [low, high]) => sum + high - low + 1, 0) > MAX_CLASS_MEMBERS) return UNKNOWN
  const members = ranges.flatMap(([low, high]) =>
    Array.from({ length: high - low + 1 }, (_, i) => String.fromCodePoint(low + i)),
  )
  const [upper, lower = '', ...others] = members
  if (/[a-z]/.test(lower) && upper === lower.toUpperCase()) {
    const letter = lower.charCodeAt(0) | EITHER_CASE
    if (others.length === 0) return oneOf([String.fromCharCode(letter)])
    if (others.join('') === FOLDS_TO_ASCII[lower]) return oneOf([String.fromCharCode(letter | WIDE_FORM)])
  }
  return oneOf(unicode ? members.map((member) => Buffer.from(member).toString('latin1')) : members)
}

function inRepeat({ condition, whole }: Literals, min: number, max: number): Literals {
  if (min === 0) return max === 1 && whole && whole.length < MAX_PRODUCT ? oneOf(['', ...whole]) : UNKNOWN
  if (!whole) return { condition }
  let edges = whole
  let copies = 1
  const short = () => edges.every((text) => text.length < MAX_COPIES)
  for (; copies < Math.min(min, MAX_COPIES) && fits(edges, whole) && short(); copies++) edges = product(edges, whole)
  return copies === max ? oneOf(edges) : { condition: anyOf(edges), edges }
}

function inSequence(parts: Literals[]): Literals {
  const conditions: Condition[] = []
  let run = ['']
  for (const { condition, whole, edges } of parts) {
    const head = whole ?? edges
    const joins = head !== undefined && fits(run, head)
    if (joins) run = product(run, head)
    if (joins && whole) continue
    conditions.push(anyOf(run), condition)
    run = head ?? ['']
  }
  return conditions.length === 0 ? oneOf(run) : { condition: { kind: 'and', parts: [...conditions, anyOf(run)] } }
}

/** The part of `condition` that an index of 4-grams can test. */
export function indexQuery(condition: Condition): Required {
  if (typeof condition === 'string') {
    if (condition.length < GRAM_BYTES) return { kind: 'any' }
    const bytes = new Uint8Array(Buffer.from(condition, 'latin1'))
    return { kind: 'literal', bytes: bytes.map((byte) => (byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte)) }
  }
  const { kind } = condition
  const all = condition.parts.map(indexQuery)
  const parts = all.filter((part) => part.kind !== 'any')
  if (kind === 'or' ? parts.length < all.length : parts.length === 0) return { kind: 'any' }
  return parts.length === 1 ? parts[0]! : { kind, parts }
}
