import { distance } from 'fastest-levenshtein'

const MAX_COMPARED_LENGTH = 100

const plain = (word: string): string =>
  word.slice(0, MAX_COMPARED_LENGTH).normalize('NFKC').toLowerCase().replace(/[-_ ]/g, '')
const sorted = (word: string): string => [...word].sort().join('')

/** Edits between two names, where case and separators are free and swapped letters or a missing end cost little. */
export function nameDistance(typed: string, known: string): number {
  const [a, b] = [plain(typed), plain(known)]
  if (a === b) return 0
  const related = sorted(a) === sorted(b) || (Math.min(a.length, b.length) > 2 && (a.startsWith(b) || b.startsWith(a)))
  return Math.min(distance(a, b), related ? 1.5 : Infinity)
}

/** Whether `typed` is likely a slip for `known`, and not another word. */
export function isSlipFor(typed: string, known: string): boolean {
  return nameDistance(typed, known) <= Math.max(1.5, known.length / 2.5)
}

/** `Did you mean …?` if one of `known` is near, or else the list of them. */
export function suggest(typed: string, known: readonly string[], show = (name: string) => `"${name}"`): string {
  const [best] = known.toSorted((a, b) => nameDistance(typed, a) - nameDistance(typed, b))
  if (best === undefined) return 'Remove it.'
  if (isSlipFor(typed, best)) return `Did you mean ${show(best)}?`
  return `The nearest is ${show(best)}; the choices are ${known.join(', ')}.`
}
