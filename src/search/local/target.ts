import { existsSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { SearchError } from '../errors.js'
import { type BytePath, toBytePath } from '../select/byte-path.js'
import { isDenied } from '../select/filter.js'
import type { GitHome } from '../select/rule-files.js'
import { admit, asFolder, type Boundary, outside } from '../tree/place.js'
import { isGone, reasonFor, systemPath } from './disk.js'
import type { Place } from './job.js'

export interface Target {
  place: Place
  /** What results put before a path from the target. For a file it is the whole path. */
  label: BytePath
}

/** Linux's own limits on resolving a path. */
const MAX_PATH_BYTES = 4096
const MAX_LINKS = 40

const forward = (path: string): string => (sep === '/' ? path : path.replaceAll(sep, '/'))
const leadsOut = (path: string): boolean => path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path)

function notFound(shown: string, error?: unknown): SearchError {
  const reason = error === undefined || isGone(error) ? 'No such file or directory' : reasonFor(error)
  return new SearchError('PATH_NOT_FOUND', `${shown}: ${reason}`)
}

/** A folder's ends in `/`. */
function realPath(path: BytePath): BytePath {
  const real = forward(realpathSync.native(systemPath(path), 'latin1'))
  return statSync(systemPath(real)).isDirectory() ? asFolder(real) : real
}

/** Where a path that does not resolve leads as far as it does. A link to nothing leads where it points. */
function nearestRealPath(path: BytePath): BytePath {
  let nearest = path.slice(0, MAX_PATH_BYTES)
  for (let links = 0; nearest !== dirname(nearest); ) {
    try {
      return realPath(nearest)
    } catch {
      const target = links < MAX_LINKS ? linkTarget(nearest) : undefined
      if (target === undefined) nearest = dirname(nearest)
      else {
        links++
        nearest = isAbsolute(target) ? target : `${dirname(nearest)}/${target}`
      }
    }
  }
  return forward(nearest)
}

function linkTarget(path: BytePath): BytePath | undefined {
  try {
    return readlinkSync(systemPath(path), 'latin1')
  } catch {
    return undefined // It is not a link.
  }
}

/** The real path of a workspace's root, ending in `/`. Throws `PATH_NOT_FOUND`. */
export function realRoot(root: string): BytePath {
  let real: BytePath
  try {
    real = realPath(toBytePath(root))
  } catch (error) {
    throw notFound(root, error)
  }
  if (!real.endsWith('/')) throw new SearchError('PATH_NOT_FOUND', `${root} is not a folder, so it cannot be a root.`)
  return real
}

/** Read for each query, because a worker's copy of the environment is as old as the worker. */
function gitHome(): GitHome {
  const { HOME, XDG_CONFIG_HOME = '' } = process.env
  const home = process.platform === 'win32' ? homedir() : (HOME ?? '')
  return { home: toBytePath(home), configHome: toBytePath(XDG_CONFIG_HOME) }
}

/** `path` from the root without following links, or undefined if that leads outside. */
function lexicalPath(given: BytePath, roots: BytePath[]): BytePath | undefined {
  const inside = roots.map((root) => relative(root, resolve(root, given))).find((path) => !leadsOut(path))
  return inside === undefined ? undefined : forward(inside)
}

/** Finds what a query's `path` names, afresh each time. Throws `PATH_NOT_FOUND` or `OUTSIDE_ROOT`. */
export function resolveTarget(boundary: Boundary, path: string | undefined): Target {
  const root = realRoot(boundary.root)
  if (path === undefined)
    return { place: { root, base: root, start: { spelled: '', real: '' }, gitHome: gitHome() }, label: '' }

  const given = forward(toBytePath(path))
  const lexical = lexicalPath(given, [root, toBytePath(boundary.root)])
  if (lexical !== undefined && isDenied(boundary.deny, lexical, false)) throw notFound(path)
  const absolute = isAbsolute(given) ? given : root + given
  let base: BytePath
  try {
    base = realPath(absolute)
  } catch (error) {
    // The error must not tell which paths exist outside the root.
    const isHidden = !boundary.allowOutsideRoot && !nearestRealPath(absolute).startsWith(root)
    if (isHidden) throw outside(path, boundary.root)
    // A pipe such as `/dev/stdin` exists without having a real path.
    const isPipe = boundary.allowOutsideRoot && existsSync(systemPath(absolute))
    throw notFound(path, isPipe && isGone(error) ? new Error('not a regular file') : error)
  }
  const { start, label } = admit(boundary, path, { root, base }, { given, lexical })
  return { place: { root, base, start, gitHome: gitHome() }, label }
}
