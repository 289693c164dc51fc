/** Spends one budget on the ranked lines. Markers, digests and the headings that a line needs are paid for too. */
import { estimateTokens } from '../tokens/estimate.js'
import { echoesIn } from './echoes.js'
import { isBlank, type Line } from './line.js'
import { render } from './render.js'

/** What the analysis leaves beside the ranks in the lines. */
export interface Analysis {
  /** The tokens that the result may take. */
  room: number
  /** Lines of Winnow's that go last, above the recall line. */
  notes: string[]
}

export interface Budget {
  room: number
  /** The size of a line, its line break included, in the unit of `room`. */
  sizeOf(text: string): number
}

export const inTokens = (room: number): Budget => ({ room, sizeOf: (text) => estimateTokens(`${text}\n`) })
export const inBytes = (room: number): Budget => ({ room, sizeOf: (text) => Buffer.byteLength(text) + 1 })

const MARKER = '[winnow] cut lines 1000-2000 (1000)'
/** A line or a digest that does not fit is passed over if it is this large a share of the room, and else ends the choice. */
const LARGE_SHARE = 0.05
/** The most of the room that one digest may take. */
const DIGEST_SHARE = 0.4
const MAX_ROUNDS = 6

/** A line, or the digest that goes with it. */
interface Item {
  line: Line
  rank: number
  digest?: string[]
}

/** Digests end in lists, so one that is too large is still of use without its end. */
function clipped(digest: string[], { room, sizeOf }: Budget): string[] {
  const text = digest.join('\n')
  const share = (DIGEST_SHARE * room) / sizeOf(text)
  return share >= 1 ? digest : [`${text.slice(0, text.lastIndexOf(' ', share * text.length) + 1)}…`]
}

function itemsOf(lines: readonly Line[], budget: Budget): Item[] {
  const items: Item[] = []
  for (const line of lines) {
    const { fate, rank, digest, digestRank } = line
    if (fate === 'keep') items.push({ line, rank })
    if (digest) items.push({ line, rank: digestRank, digest: clipped(digest, budget) })
  }
  return items.sort((a, b) => a.rank - b.rank)
}

/** Keeps the best of `items` that fit in `room`, by a running estimate of what rendering adds. */
function choose(lines: readonly Line[], items: Item[], sizeOf: (line: Line) => number, budget: Budget): void {
  const shown = new Set<number>([0])
  const marker = budget.sizeOf(MARKER)
  let left = budget.room - marker
  const add = (line: Line): number => {
    const neighbours = Number(shown.has(line.number - 1)) + Number(shown.has(line.number + 1))
    shown.add(line.number)
    return sizeOf(line) + marker * (1 - neighbours + Number(line.shortened))
  }
  for (const line of lines) line.digest = undefined
  for (const { line, digest } of items) {
    const needed: Line[] = []
    if (!digest) for (let at: Line | undefined = line; at && !shown.has(at.number); at = at.head) needed.push(at)
    const size = digest ? budget.sizeOf(digest.join('\n')) : needed.reduce((sum, each) => sum + add(each), 0)
    if (size <= left) {
      left -= size
      if (digest) line.digest = digest
      continue
    }
    for (const { number } of needed) shown.delete(number)
    if (size < LARGE_SHARE * budget.room) break
  }
  for (const line of lines) {
    if (shown.has(line.number)) line.fate = 'keep'
    else if (line.fate === 'keep') line.fate = 'cut'
  }
}

/** Cuts kept lines and digests, the worst ranked first, until what `render` makes of the rest fits the budget. */
export function spend(lines: readonly Line[], count: number, budget: Budget): void {
  const items = itemsOf(lines, budget)
  const echoes = echoesIn(lines)
  const sizes = new Map<Line, number>()
  const sizeOf = (line: Line): number => {
    if (!sizes.has(line)) sizes.set(line, isBlank(line) ? 1 : budget.sizeOf(echoes.get(line) ?? line.text))
    return sizes.get(line)!
  }
  let room = budget.room
  for (let round = 1; room > 0; round++) {
    choose(lines, items, sizeOf, { ...budget, room })
    const excess = budget.sizeOf(render(lines, count).join('\n')) - budget.room
    if (excess <= 0) return
    room = round < MAX_ROUNDS ? room - round * excess : room / 2 - 1
  }
  choose(lines, [], sizeOf, budget)
}
