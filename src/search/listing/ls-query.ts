import { type CheckedQuery, checkGlob } from '../query.js'
import { type BytePath, fromBytePath } from '../select/byte-path.js'
import { Filter } from '../select/filter.js'
import type { Boundary } from '../tree/place.js'
import type { LsQuery, LsResult } from '../types.js'

export interface ListedEntry {
  name: BytePath
  isFolder: boolean
}

export function checkLs(query: LsQuery, boundary: Boundary): CheckedQuery {
  if (query === null || typeof query !== 'object') throw new TypeError('`query` must be an object such as { path }.')
  const { path, offset, limit, signal } = query
  return checkGlob({ path, offset, limit, signal, pattern: '', hidden: true, noIgnore: true }, boundary)
}

/** The requested page of a folder's entries. `real` is the folder as the deny list sees it. */
export function lsPage(listed: ListedEntry[], real: BytePath, { selection, offset, limit }: CheckedQuery): LsResult {
  const filter = Filter.at({ spelled: '', real }, selection)
  const { compare } = new Intl.Collator()
  const entries = listed
    .filter(({ name, isFolder }) => filter.decide(name, isFolder, undefined) === 'take')
    .map(({ name, isFolder }) => ({ name: fromBytePath(name), key: fromBytePath(name).toLowerCase(), isFolder }))
    .sort((a, b) => compare(a.key, b.key) || (a.name < b.name ? -1 : 1))
  const page = entries.slice(offset, offset + limit)
  return {
    entries: page.map(({ name, isFolder }) => ({ name, type: isFolder ? 'directory' : 'file' })),
    total: entries.length,
  }
}
