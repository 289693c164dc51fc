import { ANCHOR_LOOKS, Look } from './looks.js'
import { lineFeedError } from './messages.js'
import { LINE_FEED } from './program.js'
import { type CharClass, clip, leavesOf, type Tree } from './tree.js'

const stripped = new WeakMap<CharClass, CharClass>()

/** Whether `rg -U` searches whole files for this tree: it can match a line feed, or has an anchor. */
export function reachesLineEnds(tree: Tree): boolean {
  return leavesOf(tree).some((leaf) => {
    if (leaf.kind === 'literal') return leaf.bytes.includes(LINE_FEED)
    if (leaf.kind === 'class') return clip(leaf.ranges, LINE_FEED, LINE_FEED).length > 0
    return leaf.kind === 'look' && (leaf.look & ANCHOR_LOOKS) !== 0
  })
}

/** Makes sure that no match spans lines, as ripgrep does: classes lose the line feed, and a literal one is refused. */
export function confineToLine(tree: Tree): Tree {
  switch (tree.kind) {
    case 'literal':
      if (tree.bytes.includes(LINE_FEED)) throw lineFeedError()
      return tree
    case 'class':
      return withoutLineFeed(tree)
    case 'look':
      return {
        ...tree,
        look: tree.look === Look.Start ? Look.StartLF : tree.look === Look.End ? Look.EndLF : tree.look,
      }
    case 'mark':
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
  const result = { ...set, ranges }
  stripped.set(set, result)
  return result
}
