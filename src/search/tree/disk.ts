import { readdir, readFile, stat } from 'node:fs/promises'
import { reasonFor, type Typed, trueType } from '../local/disk.js'
import { resolveTarget } from '../local/target.js'
import type { BytePath } from '../select/byte-path.js'
import type { Boundary } from './place.js'
import type { Kind, Tree } from './tree.js'

const bytes = (path: BytePath): Buffer => Buffer.from(path, 'latin1')

function kindOf(entry: Typed): Kind {
  if (entry.isFile()) return 'file'
  if (entry.isDirectory()) return 'folder'
  return entry.isSymbolicLink() ? 'link' : 'other'
}

/** This machine's files. */
export function diskTree(boundary: Boundary): Tree {
  return {
    async locate(path) {
      const { place, label } = resolveTarget(boundary, path)
      return { ...place, label }
    },
    async list(folder) {
      const entries = await readdir(bytes(folder), { withFileTypes: true, encoding: 'buffer' })
      return entries.map((entry) => {
        const name = entry.name.toString('latin1')
        return { name, kind: kindOf(trueType(entry, folder + name)) }
      })
    },
    async stat(path) {
      const stats = await stat(bytes(path))
      return { kind: kindOf(stats), modifiedMs: stats.mtimeMs }
    },
    read: (path) => readFile(bytes(path)),
    reasonFor,
  }
}
