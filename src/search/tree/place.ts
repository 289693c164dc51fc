// Where a query's `path` leads in a virtual or remote workspace, by the rules of the local one. Each follows symlinks
// in its own way and brings what it found to `settle`.
import { posix } from 'node:path'
import { SearchError } from '../errors.js'
import type { Boundary } from '../local/target.js'
import { type BytePath, toBytePath } from '../select/byte-path.js'
import { isDenied, type Start } from '../select/filter.js'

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

function outside(path: string, root: string): SearchError {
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

/** Throws `OUTSIDE_ROOT`, or `PATH_NOT_FOUND` for what the deny list covers. */
export function settle(boundary: Boundary, path: string | undefined, { root, base }: RealPaths): Located {
  if (path === undefined) return { root, base, start: { spelled: '', real: '' }, label: '' }
  const inside = within(root, base)
  if (inside === undefined && !boundary.allowOutsideRoot) throw outside(path, boundary.root)
  const isFolder = base.endsWith('/')
  const real = inside ?? base.slice(1)
  const lexical = lexicalPath(boundary, path, root)
  if (isDenied(boundary.deny, real, isFolder) || isDenied(boundary.deny, lexical ?? '', false)) throw notFound(path)

  const given = toBytePath(path)
  // After a symlink, `..` is not the folder that it seems to be.
  const fromRoot = lexical === undefined || given.split('/').includes('..') ? real : lexical
  const label = boundary.allowOutsideRoot ? given : fromRoot
  const spelled = asFolder(given).replace(/^(\.\/){1,2}/, '')
  const start = { spelled: within(root, spelled) ?? spelled, real }
  return { root, base, start, label: isFolder ? asFolder(label) : label }
}
