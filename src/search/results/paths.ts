import { type BytePath, fromBytePath, isAscii } from '../select/byte-path.js'
import { oldestFirst } from '../select/order.js'
import type { Batch } from './batch.js'

/** Which part of a listing to return, and how. */
export interface Page {
  sort: 'path' | 'modified'
  offset: number
  limit: number
  /** Goes before every path. */
  label: BytePath
}

/** The indexes of the page's items, among `count` that are in path order. */
export function pageIndexes(count: number, times: ArrayLike<number>, { sort, offset, limit }: Page): Uint32Array {
  if (sort === 'modified') return oldestFirst(times).subarray(offset, offset + limit)
  return new Uint32Array(Math.max(0, Math.min(count - offset, limit))).map((_, i) => offset + i)
}

/** The page as text, with a NUL between paths. */
export function cutPage(
  count: number,
  pathAt: (index: number) => BytePath,
  times: ArrayLike<number>,
  page: Page,
): string {
  return fromBytePath(Array.from(pageIndexes(count, times, page), (index) => page.label + pathAt(index)).join('\0'))
}

export function pathsOfPage(text: string): string[] {
  return text === '' ? [] : text.split('\0')
}

export function pageOfBatches(batches: Batch[], page: Page): string[] {
  const paths = batches
    .map((batch) => fromBytePath(batch.paths))
    .join('')
    .split('\0')
  const times = ([] as number[]).concat(...batches.map((batch) => batch.numbers))
  const label = fromBytePath(page.label)
  const indexes = pageIndexes(paths.length - 1, times, page)
  const picked = new Array<string>(indexes.length)
  for (let i = 0; i < indexes.length; i++) picked[i] = label + paths[indexes[i]!]
  return picked
}

/** Paths in one string, from which a page is cut without copying any. */
export interface PathTable {
  id: number
  /** Each path is followed by a NUL. */
  text: BytePath
  starts: Int32Array
  isAscii: boolean
}

let lastTableId = 0

export function tableOf(paths: BytePath[]): PathTable {
  const starts = new Int32Array(paths.length + 1)
  for (let row = 0; row < paths.length; row++) starts[row + 1] = starts[row]! + paths[row]!.length + 1
  const text = paths.join('\0')
  return { id: ++lastTableId, text, starts, isAscii: isAscii(text) }
}

export function pageOfTable({ text, starts, isAscii }: PathTable, rows: Uint32Array, page: Page): string[] {
  const label = fromBytePath(page.label)
  const picked = new Array<string>(rows.length)
  for (let i = 0; i < rows.length; i++) {
    const path = text.slice(starts[rows[i]!], starts[rows[i]! + 1]! - 1)
    picked[i] = label + (isAscii ? path : fromBytePath(path))
  }
  return picked
}
