import { errorMessage } from '../../config/text.js'
import type { BytePath } from '../select/byte-path.js'
import type { GitHome } from '../select/rule-files.js'
import type { Located } from './place.js'

export type Kind = 'file' | 'folder' | 'link' | 'other'

export interface TreeEntry {
  name: BytePath
  kind: Kind
  /** Why its kind is not known. */
  error?: unknown
}

/** A filesystem that is read asynchronously. Paths are absolute, and a failure rejects. */
export interface Tree {
  /** Finds what a query's `path` names. `gitHome` is set if this filesystem has a user. */
  locate(path: string | undefined): Promise<Located & { gitHome?: GitHome }>
  /** `folder` ends in `/`. Symlinks among its entries are not followed. */
  list(folder: BytePath): Promise<TreeEntry[]>
  /** Every folder that has entries, if it is quicker to list them all at once than one by one. */
  listAll?(): Map<BytePath, TreeEntry[]> | undefined
  /** Follows symlinks. */
  stat(path: BytePath): Promise<{ kind: Kind; modifiedMs: number }>
  read(path: BytePath): Promise<Uint8Array>
}

/** Whether an error says that nothing is there. Virtual filesystems may put the code only in the message. */
export function isMissing(error: unknown): boolean {
  const text = `${(error as NodeJS.ErrnoException | undefined)?.code} ${errorMessage(error)}`
  return /\b(ENOENT|ENOTDIR|ELOOP|ENAMETOOLONG)\b|no such file|not found|does not exist/i.test(text)
}
