import { errorMessage } from '../../base/text.js'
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
  /** Words a failure for `skipped`. By default that is its message. */
  reasonFor?(error: unknown): string
}

/** Why a walk that follows symlinks leaves one out. */
export const LINK_LOOP = 'a symlink to a folder that holds it'

const LEADS_NOWHERE = /\b(ENOENT|ENOTDIR|ELOOP|ENAMETOOLONG)\b|no such file|not found|does not exist/i

/** Such as `ENOENT`. Virtual filesystems may put it only in the message. */
function systemCode(error: unknown): string | undefined {
  const code = (error as NodeJS.ErrnoException | undefined)?.code
  return (/^E[A-Z]+$/.exec(`${code}`) ?? /^E[A-Z]{2,}(?=:)(?<!ERROR)/.exec(errorMessage(error)))?.[0]
}

/** Whether an error says that a path leads nowhere. A code outranks the message, which holds the path and so any words. */
export function isMissing(error: unknown): boolean {
  return LEADS_NOWHERE.test(systemCode(error) ?? errorMessage(error))
}

/** Whether an error says that what was listed a moment ago is no longer there. */
export function hasVanished(error: unknown): boolean {
  return isMissing(error) && systemCode(error) !== 'ENAMETOOLONG'
}
