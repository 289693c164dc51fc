import type { BytePath } from '../select/byte-path.js'
import type { Verdict } from '../select/glob-set.js'
import type { FolderRules, IgnoreScope } from '../select/scope.js'
import type { Stamp, Tracked } from './stamp.js'
import type { Watch } from './watcher.js'

export const NONE = -1

export class FileNode implements Stamp {
  /** What the ignore rules say, as of the folder's `scope`. */
  verdict: Verdict = undefined
  /** While this equals the folder's `watchId`, the stamp needs no checking. */
  vouchedBy = NONE
  /** Its blocks in the index, or `NONE` while it is not indexed and so is searched by every query. */
  firstBlock = NONE
  blockCount = 0
  size = NONE
  mtimeMs = 0
  ctimeMs = 0
  ino = 0
  young = false
  hasOtherLinks = false
  removed = false
  /** The text that a walk searches: its length, where it starts in the file (`NONE` for UTF-16) and in the cache. */
  textLength = 0
  textOffset = 0
  cachedAt = NONE

  constructor(
    readonly name: BytePath,
    readonly folder: FolderNode,
  ) {}

  /** From the root. */
  get path(): BytePath {
    return this.folder.path + this.name
  }
}

export class FolderNode {
  verdict: Verdict = undefined
  /** Sorted by name. */
  children: (FileNode | FolderNode)[] = []
  /** The names of symlinks and special files, which only `find` and `ls` show. */
  others: BytePath[] = []
  /** Taken before the listing. Undefined if the listing is known to be out of date. */
  stamp: Stamp | undefined = undefined
  young = false
  ino = 0
  watch: Watch | undefined = undefined
  /** Names an unbroken stretch of watching. 0 while changes could go unheard. */
  watchId = 0
  /** The entries that bear on the ignore rules, and what they said. */
  ruleNames: BytePath[] = []
  rules: Tracked<FolderRules> | undefined = undefined
  /** The scope that the children's verdicts come from, and the parent's scope that it was made of. */
  scope: IgnoreScope | undefined = undefined
  outerScope: IgnoreScope | undefined = undefined

  /** `path` is from the root: empty for the root itself, and otherwise ending in `/`. */
  constructor(
    readonly name: BytePath,
    readonly path: BytePath,
  ) {}

  child(name: BytePath): FileNode | FolderNode | undefined {
    const { children } = this
    let low = 0
    for (let high = children.length; low < high; ) {
      const middle = (low + high) >>> 1
      if (children[middle]!.name < name) low = middle + 1
      else high = middle
    }
    return children[low]?.name === name ? children[low] : undefined
  }

  /** Calls `visit` for this folder and everything that is remembered below it, children first. */
  forEach(visit: (node: FileNode | FolderNode) => void): void {
    for (const child of this.children) {
      if (child instanceof FolderNode) child.forEach(visit)
      else visit(child)
    }
    visit(this)
  }
}
