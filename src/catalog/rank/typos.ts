const MIN_LENGTH = 4
const MAX_LENGTH = 30
/** From this length a word may have two mistakes. */
const LONG_WORD = 8

/** Whether at most `edits` insertions, deletions, changes or swaps of neighbours turn `a` into `b`. */
function within(a: string, b: string, edits: number, i = 0, j = 0): boolean {
  let [x, y] = [i, j]
  while (x < a.length && a[x] === b[y]) [x, y] = [x + 1, y + 1]
  if (x === a.length || y === b.length) return a.length - x + (b.length - y) <= edits
  if (edits === 0) return false
  const swapped = a[x] === b[y + 1] && a[x + 1] === b[y]
  return (
    (swapped && within(a, b, edits - 1, x + 2, y + 2)) ||
    within(a, b, edits - 1, x + 1, y + 1) ||
    within(a, b, edits - 1, x + 1, y) ||
    within(a, b, edits - 1, x, y + 1)
  )
}

/** Returns a function that gives the known words nearest to a mistyped one. The first letter has to be right. */
export function createSpeller(known: Iterable<string>): (word: string) => string[] {
  const shelves = new Map<string, string[]>()
  const shelfOf = (word: string, length: number): string => `${word[0]}${length}`
  for (const word of known) {
    const key = shelfOf(word, word.length)
    if (shelves.has(key)) shelves.get(key)?.push(word)
    else shelves.set(key, [word])
  }

  function near(word: string, edits: number): string[] {
    const lengths = Array.from({ length: 2 * edits + 1 }, (_, step) => word.length - edits + step)
    return lengths.flatMap((length) => shelves.get(shelfOf(word, length))?.filter((w) => within(word, w, edits)) ?? [])
  }

  return (word) => {
    if (word.length < MIN_LENGTH || word.length > MAX_LENGTH || /\d/.test(word)) return []
    const nearest = near(word, 1)
    return nearest.length > 0 || word.length < LONG_WORD ? nearest : near(word, 2)
  }
}
