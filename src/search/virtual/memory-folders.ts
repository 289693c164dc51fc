// just-bash's `InMemoryFs` keeps one flat map of paths and goes through all of it to list a folder, which makes a walk
// quadratic and most of a search's time. One pass over that map lists every folder. The map is not public, so anything
// that does not look exactly like it, such as a subclass or a wrapper, is listed through its methods.
import { isProxy } from 'node:util/types'
import { type BytePath, toBytePath } from '../select/byte-path.js'
import type { Kind, TreeEntry } from '../tree/tree.js'
import type { FileSystem } from './file-system.js'

const KINDS = new Map<unknown, Kind>([
  ['file', 'file'],
  ['directory', 'folder'],
  ['symlink', 'link'],
])

function flatMapOf(fs: FileSystem): Map<unknown, { type?: unknown } | undefined> | undefined {
  const { data, contentReferences } = fs as { data?: unknown; contentReferences?: unknown }
  if (!(data instanceof Map) || contentReferences === undefined || isProxy(fs)) return undefined
  const isSubclass = Object.getPrototypeOf(Object.getPrototypeOf(fs) ?? {}) !== Object.prototype
  const isPatched = Object.values(fs).some((value) => typeof value === 'function')
  return isSubclass || isPatched ? undefined : data
}

/** The entries of each folder that has any, by its path with a final `/`. Undefined unless `fs` is an `InMemoryFs`. */
export function memoryFolders(fs: FileSystem): Map<BytePath, TreeEntry[]> | undefined {
  const data = flatMapOf(fs)
  if (!data) return undefined
  const folders = new Map<BytePath, TreeEntry[]>()
  for (const [key, entry] of data) {
    const kind = KINDS.get(entry?.type)
    if (typeof key !== 'string' || !key.startsWith('/') || !kind) return undefined
    if (key === '/') continue
    const path = toBytePath(key)
    const folder = path.slice(0, path.lastIndexOf('/') + 1)
    if (!folders.has(folder)) folders.set(folder, [])
    folders.get(folder)!.push({ name: path.slice(folder.length), kind })
  }
  return folders
}
