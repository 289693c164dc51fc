/** Folds the deepest levels of a document that is still too long after its lists are thinned, such as a tree. */
import { errorOffsets } from '../../alarm.js'
import type { JsonNode } from './parse.js'
import type { Omission } from './select.js'

/** A document that fits in this is not folded, and one that does not is folded to half of it. */
const WHOLE_CHARS = 16_000
/** What a member is taken to cost beside its own text: indentation, brackets, a share of a marker. */
const MEMBER_CHARS = 12
const MAX_ERRORS = 20

/** Adds to `omissions`, which are in order of position, the contents of the containers that lie too deep. */
export function foldDeep(text: string, root: JsonNode, omissions: Omission[]): Omission[] {
  const omitted = new Map(omissions.map((omission) => [omission.start, omission]))
  const shownIn = ({ children = [] }: JsonNode): JsonNode[] => {
    let until = -1
    return children.filter(({ start }) => {
      until = omitted.get(start)?.end ?? until
      return start > until
    })
  }
  const levels: number[] = []
  for (let nodes = shownIn(root); nodes.length > 0; nodes = nodes.flatMap(shownIn)) {
    levels.push(nodes.reduce((sum, node) => sum + ownSize(node), levels.at(-1) ?? 0))
  }
  if ((levels.at(-1) ?? 0) <= WHOLE_CHARS) return omissions
  const depth = Math.max(1, levels.findLastIndex((size) => size <= WHOLE_CHARS / 2) + 1)

  const errors = errorOffsets(text.slice(root.start, root.end), MAX_ERRORS).map((offset) => root.start + offset)
  const folded: Omission[] = []
  const visit = (node: JsonNode, level: number): void => {
    const { children = [] } = node
    if (children.length === 0) return
    if (level >= depth && !errors.some((offset) => offset >= node.start && offset < node.end)) {
      folded.push({ start: children[0]!.start, end: children.at(-1)!.end, count: children.length })
      return
    }
    const shown = new Set(shownIn(node))
    for (const child of children) {
      if (shown.has(child)) visit(child, level + 1)
      else if (omitted.has(child.start)) folded.push(omitted.get(child.start)!)
    }
  }
  visit(root, 0)
  return folded
}

/** A very long string is shortened as a long line, and folding its neighbours would not help. */
function ownSize({ start, value, end, children }: JsonNode): number {
  return Math.min(500, (children ? value : end) - start) + MEMBER_CHARS
}
