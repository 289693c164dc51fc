// Where a query's `path` leads. Each kind of workspace follows symlinks in its own way, and brings what it found here.
import { posix } from 'node:path'
import { SearchError } from '../errors.js'
import { type BytePath, toBytePath } from '../select/byte-path.js'
import { isDenied, type Start } from '../select/filter.js'

/** What a workspace's queries may reach. */
export interface Boundary {
  /** Absolute. */
  root: string
  deny: string[]
  allowOutsideRoot: boolean
}

/** Real paths are absolute, have no symlinks, and end in `/` for a folder. */
export interface RealPaths {
  root: BytePath
  base: BytePath
}

export interface Located extends RealPaths {
  start: Start
  /** What results put before a path from the base. For a file it is the whole path. */
  label: BytePath
}

/** A query's `path` with `/` between names. */
interface Spelling {
  given: BytePath
  /** From the root without following links, or undefined if that leads outside. */
  lexical: BytePath | undefined
}

/** `path` with one `/` at its end, unless it is empty. */
export function asFolder(path: string): string {
  return path === '' || path.endsWith('/') ? path : `${path}/`
}

function within(root: BytePath, path: BytePath): BytePath | undefined {
  return asFolder(path).startsWith(asFolder(root)) ? path.slice(asFolder(root).length) : undefined
}

function lexicalPath(boundary: Boundary, path: string, realRoot: BytePath): BytePath | undefined {
  const from = (root: BytePath): BytePath | undefined => within(root, posix.resolve(root, toBytePath(path)))
  return from(realRoot) ?? from(toBytePath(boundary.root))
}

export function notFound(path: string): SearchError {
  return new SearchError('PATH_NOT_FOUND', `${path}: No such file or directory`)
}

export function notAFolder(path = '.'): SearchError {
  return new SearchError('PATH_NOT_FOUND', `${path}: Not a directory`)
}

export function outside(path: string, root: string): SearchError {
  return new SearchError('OUTSIDE_ROOT', `${path} lies outside the workspace. Give a path inside ${root}.`)
}

/**
 * The error for a path that leads nowhere. Its `base` is the last entry on the way that exists, so that the answer
 * does not tell what there is outside the root.
 */
export function missing(boundary: Boundary, path = '.', { root, base }: RealPaths): SearchError {
  const isOutside = lexicalPath(boundary, path, root) === undefined || within(root, base) === undefined
  return isOutside && !boundary.allowOutsideRoot ? outside(path, boundary.root) : notFound(path)
}

/** `admit`, for a filesystem with POSIX paths. */
export function settle(boundary: Boundary, path: string | undefined, { root, base }: RealPaths): Located {
  if (path === undefined) return { root, base, start: { spelled: '', real: '' }, label: '' }
  return admit(boundary, path, { root, base }, { given: toBytePath(path), lexical: lexicalPath(boundary, path, root) })
}

/** Throws `OUTSIDE_ROOT`, or `PATH_NOT_FOUND` for what the deny list covers. */
export function admit(
  boundary: Boundary,
  path: string,
  { root, base }: RealPaths,
  { given, lexical }: Spelling,
): Located {
  const inside = within(root, base)
  if (inside === undefined && !boundary.allowOutsideRoot) throw outside(path, boundary.root)
  const isFolder = base.endsWith('/')
  const real = inside ?? base.replace(/^\//, '')
  if (isDenied(boundary.deny, real, isFolder) || isDenied(boundary.deny, lexical ?? '', false)) throw notFound(path)

  // After a symlink, `..` is not the folder that it seems to be.
  const fromRoot = lexical === undefined || given.split('/').includes('..') ? real : lexical
  const label = boundary.allowOutsideRoot ? given : fromRoot
  // Globs see the path as `rg` would print it, less a leading `./` or the root.
  const spelled = asFolder(given).replace(/^(\.\/){1,2}/, '')
  const start = { spelled: within(root, spelled) ?? spelled, real }
  return { root, base, start, label: isFolder ? asFolder(label) : label }
}
