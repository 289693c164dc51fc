import { errorMessage } from '../../base/text.js'
import { SearchError } from '../errors.js'
import { type BytePath, fromBytePath, toBytePath } from '../select/byte-path.js'
import type { Boundary } from '../tree/place.js'
import { asFolder, type Located, missing, notFound, settle } from '../tree/place.js'
import { isMissing, type Kind, type Tree, type TreeEntry } from '../tree/tree.js'
import type { FileKind, FileStat, FileSystem } from './file-system.js'
import { memoryFolders } from './memory-folders.js'

/** As on Linux. */
const MAX_LINKS = 40
/** Calls that are in flight at once, for a filesystem that has a database or a network behind it. */
const PARALLEL_STATS = 32
/** A folder that holds itself this many times over is taken for a symlink cycle. */
const CYCLE_TURNS = 6

function kindOf(entry: FileKind): Kind {
  const is = (name: keyof FileKind): boolean => (typeof entry[name] === 'function' ? entry[name]() : !!entry[name])
  if (is('isSymbolicLink')) return 'link'
  return is('isDirectory') ? 'folder' : is('isFile') ? 'file' : 'other'
}

const native = (path: BytePath): string => fromBytePath(path).replace(/(?<=.)\/$/, '')

/** A filesystem in the shape of just-bash's. */
export class VirtualTree implements Tree {
  constructor(
    private readonly fs: FileSystem,
    private readonly boundary: Boundary,
  ) {}

  async locate(path: string | undefined): Promise<Located> {
    const { boundary } = this
    const { real: root, exists: hasRoot } = await this.resolve('/', toBytePath(boundary.root), true)
    if (!hasRoot || !root.endsWith('/')) throw notFound(boundary.root)
    const { real: base, exists } = await this.resolve(root, toBytePath(path ?? ''), false)
    if (!exists) throw missing(boundary, path, { root, base })
    return settle(boundary, path, { root, base })
  }

  async list(folder: BytePath): Promise<TreeEntry[]> {
    const { fs } = this
    if (fs.readdirWithFileTypes) {
      const typed = await fs.readdirWithFileTypes(native(folder))
      return typed.map((entry) => ({ name: toBytePath(entry.name), kind: kindOf(entry) }))
    }
    const names = await this.names(folder)
    const entries: TreeEntry[] = []
    for (let at = 0; at < names.length; at += PARALLEL_STATS) {
      entries.push(...(await Promise.all(names.slice(at, at + PARALLEL_STATS).map((name) => this.entry(folder, name)))))
    }
    return entries
  }

  listAll(): Map<BytePath, TreeEntry[]> | undefined {
    return memoryFolders(this.fs)
  }

  async stat(path: BytePath): Promise<{ kind: Kind; modifiedMs: number }> {
    let stat = await this.fs.stat(native(path))
    // Some filesystems' own `stat` stops at a symlink.
    if (kindOf(stat) === 'link') {
      const { real, exists } = await this.resolve('/', path, true)
      if (!exists || real === path) throw notFound(native(path))
      stat = await this.fs.stat(native(real))
    }
    return { kind: kindOf(stat), modifiedMs: Number(stat.mtime ?? 0) }
  }

  async read(path: BytePath): Promise<Uint8Array> {
    return this.fs.readFileBuffer(native(path))
  }

  private async names(folder: BytePath): Promise<BytePath[]> {
    return (await this.fs.readdir(native(folder))).filter((name) => name !== '.' && name !== '..').map(toBytePath)
  }

  private async lstat(path: BytePath): Promise<FileStat> {
    return this.fs.lstat ? this.fs.lstat(native(path)) : this.fs.stat(native(path))
  }

  private async entry(folder: BytePath, name: BytePath): Promise<TreeEntry> {
    try {
      const kind = kindOf(await this.lstat(folder + name))
      const isCycle = kind === 'folder' && !this.fs.lstat && (await this.isCycle(folder, name))
      return { name, kind: isCycle ? 'link' : kind }
    } catch (error) {
      // Without `lstat`, a listed name that leads nowhere is a broken link.
      return !this.fs.lstat && isMissing(error) ? { name, kind: 'link' } : { name, kind: 'other', error }
    }
  }

  /**
   * Whether the folder `name` is really one above it. It then has the same entries, and the way down from there can be
   * gone again and again, or until the filesystem itself reports a loop.
   */
  private async isCycle(folder: BytePath, name: BytePath): Promise<boolean> {
    const inner = `${folder}${name}/`
    const listing = (path: BytePath): Promise<BytePath[]> => this.names(path).catch(() => []) // The walk reports it.
    for (let at = inner.indexOf('/') + 1; at < inner.length; at = inner.indexOf('/', at) + 1) {
      // The `stat` comes first, because listing a folder may cost a pass over the whole filesystem.
      const again = this.lstat(inner + inner.slice(at).repeat(CYCLE_TURNS))
      if (!(await again.then(Boolean, (error) => /\bELOOP\b/.test(errorMessage(error))))) continue
      if ((await listing(inner.slice(0, at))).join('/') === (await listing(inner)).join('/')) return true
    }
    return false
  }

  /** The real path of `path` from the real folder `from` or, if it leads nowhere, of the last entry on the way. */
  private async resolve(
    from: BytePath,
    path: BytePath,
    trusted: boolean,
  ): Promise<{ real: BytePath; exists: boolean }> {
    let real = path.startsWith('/') ? '/' : from
    const ahead = path.split('/')
    try {
      for (let links = 0, name = ahead.shift(); name !== undefined; name = ahead.shift()) {
        if (!real.endsWith('/') || links > MAX_LINKS) return { real, exists: false }
        if (name === '..') real = real.replace(/[^/]+\/$/, '')
        if (name === '' || name === '.' || name === '..') continue
        let kind = kindOf(await this.lstat(real + name))
        const target = kind === 'link' ? await this.readLink(real + name) : undefined
        if (target !== undefined) {
          if (target.startsWith('/')) real = '/'
          ahead.unshift(...target.split('/'))
          links++
          continue
        }
        if (kind === 'link') kind = await this.followBlindly(real + name, trusted)
        real = kind === 'folder' ? asFolder(real + name) : real + name
      }
      return { real, exists: true }
    } catch (error) {
      if (error instanceof SearchError) throw error
      if (isMissing(error)) return { real, exists: false }
      throw new SearchError('UNAVAILABLE', `Cannot read ${fromBytePath(path)}: ${errorMessage(error)}`, {
        cause: error,
      })
    }
  }

  private async readLink(link: BytePath): Promise<BytePath | undefined> {
    // agentfs-sdk's wrapper has the method, but refuses the database's real symlinks.
    return this.fs.readlink?.(native(link)).then(toBytePath, () => undefined)
  }

  private async followBlindly(link: BytePath, trusted: boolean): Promise<Kind> {
    const kind = kindOf(await this.fs.stat(native(link)))
    if (trusted || this.boundary.allowOutsideRoot) return kind
    const message = `${native(link)} is a symlink, and this filesystem cannot tell where it leads. Give the real path.`
    throw new SearchError('OUTSIDE_ROOT', message)
  }
}
