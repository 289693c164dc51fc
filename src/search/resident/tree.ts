// The remembered listing of a root. A folder is listed when a query first reaches it. From then on it is current either
// because a watch has been silent, or because `stat` says so when a query reaches it again: the sweep is simply what
// happens to folders that have no watch, and losing events only means that for one query none has.
import { lstatSync, type Stats } from 'node:fs'
import { listFolder, systemPath } from '../local/disk.js'
import { isLocalDisk } from '../local/mounts.js'
import type { BytePath } from '../select/byte-path.js'
import { isRuleName } from '../select/rule-files.js'
import { FileNode, FolderNode, NONE } from './nodes.js'
import { isYoung, type Stamp, sameStamp } from './stamp.js'
import type { Watcher } from './watcher.js'

/** The tree cannot hold what a query reaches, so the query has to scan. */
export class Unfit extends Error {
  constructor(readonly why: 'too large' | 'not local') {
    super(why)
  }
}

export interface TreeOptions {
  /** The real path, ending in `/`. */
  root: BytePath
  watcher: Watcher | undefined
  maxEntries: number
  /** Called when whatever is known about a file's content must go. */
  forget(file: FileNode): void
}

export class Tree {
  readonly top = new FolderNode('', '')
  /** Goes up whenever a folder's listing has changed, or may have. */
  version = 0
  private entries = 0
  private readonly localDevices = new Set<number>()
  /** Inodes that have turned out to have several names. */
  private readonly newlyLinked = new Set<number>()

  constructor(private readonly options: TreeOptions) {}

  /** After this, all that is still vouched for is current. */
  async settle(): Promise<void> {
    const { watcher, root } = this.options
    if (!watcher) return
    // No watch hears that a folder above the root was moved.
    if (!(await watcher.settle()) || lstatSync(systemPath(root)).ino !== this.top.ino) this.distrust(this.top)
  }

  /** Brings the folder's list of children up to date. Throws what listing it throws, or `Unfit`. */
  refresh(folder: FolderNode): void {
    if (folder.watchId !== 0 && folder.stamp) return
    const path = this.options.root + folder.path
    const now = Date.now()
    try {
      // Watch first and look second, so that no change falls between the two.
      const stats = folder.watchId === 0 ? this.watch(folder, path) : lstatSync(systemPath(path))
      if (folder.stamp && !folder.young && sameStamp(folder.stamp, stats)) return
      this.outdate(folder)
      this.list(folder, path)
      folder.stamp = { size: stats.size, mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs, ino: stats.ino }
      folder.young = isYoung(stats, now)
    } catch (error) {
      this.clear(folder)
      throw error
    }
  }

  /** Takes note of a `stat` that began after `now`. Undefined means that it failed. */
  record(file: FileNode, stats: (Stamp & { nlink: number }) | undefined, now: number): void {
    const wasKnown = file.size !== NONE
    if (wasKnown && (!stats || file.young || !sameStamp(file, stats))) this.options.forget(file)
    file.size = stats?.size ?? NONE
    file.vouchedBy = NONE
    if (!stats) return
    file.mtimeMs = stats.mtimeMs
    file.ctimeMs = stats.ctimeMs
    file.ino = stats.ino
    file.young = isYoung(stats, now)
    // A write through another name raises no event for this one.
    if (stats.nlink > 1 && !file.hasOtherLinks && this.options.watcher) this.newlyLinked.add(stats.ino)
    file.hasOtherLinks = stats.nlink > 1
    if (!file.hasOtherLinks && file.folder.watchId !== 0) file.vouchedBy = file.folder.watchId
  }

  /** The files that are vouched for as having one name, though another has since been found. */
  takeNewlyLinked(): FileNode[] {
    const files: FileNode[] = []
    if (this.newlyLinked.size === 0) return files
    this.top.forEach((node) => {
      if (node instanceof FileNode && node.vouchedBy !== NONE && this.newlyLinked.has(node.ino)) files.push(node)
    })
    this.newlyLinked.clear()
    return files
  }

  /** Forgets all that lies in a folder. */
  clear(folder: FolderNode): void {
    this.outdate(folder)
    for (const child of folder.children) this.remove(child)
    folder.children = []
    folder.others = []
    this.unwatch(folder)
  }

  private watch(folder: FolderNode, path: BytePath): Stats {
    const { watcher } = this.options
    const old = folder.watch
    folder.watch = watcher?.open(path, (type, name) => this.onEvent(folder, type, name))
    folder.watchId = folder.watch ? ++this.version : 0
    let stats: Stats | undefined
    try {
      stats = lstatSync(systemPath(path))
    } finally {
      if (old) watcher!.retire(old, folder.watch !== undefined && stats?.ino === folder.ino)
    }
    // It was replaced unheard, so the watches below it went along with the old one.
    if (stats.ino !== folder.ino) this.distrustBelow(folder)
    folder.ino = stats.ino
    if (!this.localDevices.has(stats.dev) && !isLocalDisk(path)) throw new Unfit('not local')
    this.localDevices.add(stats.dev)
    return stats
  }

  private outdate(folder: FolderNode): void {
    this.version++
    folder.stamp = undefined
  }

  private unwatch(folder: FolderNode): void {
    if (folder.watch) this.options.watcher!.retire(folder.watch, false)
    folder.watch = undefined
    folder.watchId = 0
  }

  private onEvent(folder: FolderNode, type: 'rename' | 'change', name: BytePath | null): void {
    if (type === 'rename' || (name && isRuleName(name))) this.outdate(folder)
    const node = name ? folder.child(name) : folder
    if (node instanceof FolderNode) this.distrust(node)
    else if (node) this.record(node, undefined, 0)
  }

  /** A folder that was moved, replaced or had its mode changed may no longer be the one that its watches are on. */
  private distrust(folder: FolderNode): void {
    this.version++
    folder.watchId = 0
    this.distrustBelow(folder)
  }

  private distrustBelow(folder: FolderNode): void {
    for (const child of folder.children) if (child instanceof FolderNode) this.distrust(child)
  }

  /** Keeps the nodes of the entries that are still there. Each is checked in its own right. */
  private list(folder: FolderNode, path: BytePath): void {
    const entries = listFolder(path)
    const old = folder.children
    if (this.entries - old.length + entries.length > this.options.maxEntries) throw new Unfit('too large')
    const children: FolderNode['children'] = []
    let next = 0
    for (const entry of entries) {
      const { name } = entry
      while (next < old.length && old[next]!.name < name) this.remove(old[next++]!)
      const isFolder = entry.isDirectory()
      if (!isFolder && !entry.isFile()) continue
      if (old[next]?.name === name && old[next] instanceof FolderNode === isFolder) children.push(old[next++]!)
      else {
        children.push(isFolder ? new FolderNode(name, `${folder.path}${name}/`) : new FileNode(name, folder))
        this.entries++
      }
    }
    for (const child of old.slice(next)) this.remove(child)
    folder.children = children
    folder.others = entries.filter((entry) => !entry.isDirectory() && !entry.isFile()).map(({ name }) => name)
    folder.ruleNames = entries.filter(({ name }) => isRuleName(name)).map(({ name }) => name)
    folder.rules = folder.outerScope = undefined
  }

  private remove(node: FileNode | FolderNode): void {
    this.entries--
    if (node instanceof FolderNode) this.clear(node)
    else {
      node.removed = true
      this.options.forget(node)
    }
  }
}
