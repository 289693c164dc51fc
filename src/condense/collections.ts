/** `Map.groupBy`, which Node 20 lacks. Groups are in order of first appearance. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}

/** The first `head` and the last `tail` of `items`. */
export function ends<Item>(items: readonly Item[], head: number, tail: number): Item[] {
  return items.length <= head + tail ? [...items] : [...items.slice(0, head), ...items.slice(items.length - tail)]
}

/** `items` joined, as many as fit in `room` characters, then a count of the others. */
export function listWithin(items: readonly string[], room: number, separator = ', '): string {
  let size = 0
  let count = 0
  while (count < items.length && size + items[count]!.length <= room) size += items[count++]!.length + separator.length
  const shown = items.slice(0, count)
  if (count < items.length) shown.push(`+${items.length - count} more`)
  return shown.join(separator)
}

/** The longest folder, with its final slash, that holds all of `paths`. */
export function commonFolder(paths: readonly string[]): string {
  let shared = paths[0] ?? ''
  for (const path of paths) while (!path.startsWith(shared)) shared = shared.slice(0, -1)
  return shared.slice(0, Math.max(shared.lastIndexOf('/'), shared.lastIndexOf('\\')) + 1)
}
