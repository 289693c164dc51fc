import { lineFeedError, nulError } from './messages.js'
import { LINE_FEED } from './program.js'
import { type CharClass, clip, type Tree } from './tree.js'

const stripped = new WeakMap<CharClass, CharClass>()

/** Makes sure that no match spans lines, as ripgrep does: classes lose the line feed, and a literal one is refused. */
export function confineToLine(tree: Tree): Tree {
  switch (tree.kind) {
    case 'literal':
      if (tree.bytes.includes(0)) throw nulError()
      if (tree.bytes.includes(LINE_FEED)) throw lineFeedError()
      return tree
    case 'class':
      return withoutLineFeed(tree)
    case 'look':
      return tree
    case 'repeat':
      return { ...tree, body: confineToLine(tree.body) }
    default:
      return { ...tree, parts: tree.parts.map(confineToLine) }
  }
}

/** The same class always gives the same object, by which its trie is remembered. */
function withoutLineFeed(set: CharClass): CharClass {
  const known = stripped.get(set)
  if (known) return known
  const ranges = [...clip(set.ranges, 0, LINE_FEED - 1), ...clip(set.ranges, LINE_FEED + 1, Infinity)]
  if (ranges.length === 0 && set.ranges.length > 0) throw lineFeedError()
  if (set.ranges.length === 1 && set.ranges[0]![1] === 0) throw nulError()
  const result = { ...set, ranges }
  stripped.set(set, result)
  return result
}
