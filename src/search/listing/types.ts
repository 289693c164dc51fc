import type { PathsResult, Query } from '../types.js'

export type EntryType = 'file' | 'directory'

export interface FindQuery extends Query {
  /**
   * A glob. Without `/` it matches names at any depth, and with one it is anchored at `path`. It ignores case unless
   * it has an upper-case letter. Unlike `glob`, it never outranks an ignore file.
   */
  pattern: string
  /** Only this kind of entry. A symlink is never followed, and counts as a file. */
  type?: EntryType
}

export type LsQuery = Pick<Query, 'path' | 'limit' | 'offset' | 'signal'>

export interface LsEntry {
  name: string
  /** For a symlink, the type of what it leads to. */
  type: EntryType
}

export interface LsResult {
  /** In alphabetical order, whatever the case. */
  entries: LsEntry[]
  total: number
}

export interface Listing {
  /** Files and folders, in the order of `rg --sort path`. A folder ends in `/`. `.git` is never entered. */
  find(query: FindQuery): Promise<PathsResult>
  /** Everything in one folder, with dotfiles and ignored entries. */
  ls(query?: LsQuery): Promise<LsResult>
}
