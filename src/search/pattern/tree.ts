/** The syntax tree that the compiler works on: Rust's, with groups as marks. Case folding is already spelled out as classes. */
export type Tree =
  | { kind: 'literal'; bytes: Uint8Array }
  | CharClass
  | { kind: 'look'; look: number }
  /** Where group N starts (slot 2N) or ends (2N + 1). Present only if groups were asked for. */
  | { kind: 'mark'; slot: number; name?: string }
  | { kind: 'repeat'; min: number; max: number; greedy: boolean; body: Tree }
  | { kind: 'concat' | 'either'; parts: Tree[] }

export interface CharClass {
  kind: 'class'
  /** Whether the ranges hold code points, which match as UTF-8, or single bytes. */
  unicode: boolean
  ranges: Range[]
}

/** Inclusive. Lists of ranges are sorted and do not overlap. */
export type Range = [low: number, high: number]

export function concat(parts: Tree[]): Tree {
  return { kind: 'concat', parts: parts.flatMap((part) => (part.kind === 'concat' ? part.parts : [part])) }
}

/** The literals, classes, assertions and marks of a tree, in order. */
export function leavesOf(tree: Tree): Tree[] {
  return 'parts' in tree ? tree.parts.flatMap(leavesOf) : 'body' in tree ? leavesOf(tree.body) : [tree]
}

/** The part of `ranges` from `min` to `max`. */
export function clip(ranges: Range[], min: number, max: number): Range[] {
  return ranges
    .filter(([low, high]) => high >= min && low <= max)
    .map(([low, high]) => [Math.max(low, min), Math.min(high, max)])
}

/** A lower bound on the length of a match. */
export function minBytes(tree: Tree): number {
  switch (tree.kind) {
    case 'literal':
      return tree.bytes.length
    case 'class':
      return 1
    case 'look':
    case 'mark':
      return 0
    case 'repeat':
      return tree.min && tree.min * minBytes(tree.body)
    case 'concat':
      return tree.parts.reduce((sum, part) => sum + minBytes(part), 0)
    case 'either':
      return tree.parts.reduce((least, part) => Math.min(least, minBytes(part)), Infinity)
  }
}
