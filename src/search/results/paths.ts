import { type BytePath, fromBytePath } from '../select/byte-path.js'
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

/** One page of `count` paths that are in path order, as text with a NUL between paths. */
export function cutPage(
  count: number,
  pathAt: (index: number) => BytePath,
  times: ArrayLike<number>,
  page: Page,
): string {
  const order = page.sort === 'modified' ? oldestFirst(times) : undefined
  const paths: BytePath[] = []
  const end = Math.min(count, page.offset + page.limit)
  for (let i = page.offset; i < end; i++) paths.push(pathAt(order ? order[i]! : i))
  return paths.length > 0 ? fromBytePath(page.label + paths.join(`\0${page.label}`)) : ''
}

export function cutPageOfBatches(batches: Batch[], page: Page): string {
  const paths = batches
    .map((batch) => batch.paths)
    .join('')
    .split('\0')
  const times = ([] as number[]).concat(...batches.map((batch) => batch.numbers))
  return cutPage(paths.length - 1, (index) => paths[index]!, times, page)
}

export function pathsOfPage(text: string): string[] {
  return text === '' ? [] : text.split('\0')
}
