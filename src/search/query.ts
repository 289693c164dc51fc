// Checks what callers pass, since many are programs without types or models, and fills in the defaults.
import { SearchError } from './errors.js'
import { PATTERN_FLAGS, type PatternOptions } from './pattern/compile.js'
import type { Context } from './results/context.js'
import { Filter, type Selection } from './select/filter.js'
import { compileGlobList } from './select/rules.js'
import type { Boundary } from './tree/place.js'
import type { GlobQuery, GrepQuery, LocalOptions } from './types.js'

const DEFAULT_LIMIT = 250

export interface CheckedQuery {
  /** Undefined for the root. */
  path: string | undefined
  selection: Selection
  offset: number
  limit: number
  signal: AbortSignal | undefined
}

export interface CheckedGrep extends CheckedQuery {
  /** What `compilePattern` takes. */
  pattern: PatternOptions
  /** Undefined if no context was asked for. */
  context: Context | undefined
  countByFile: boolean
  rawLines: boolean
  lineFeeds: boolean
}

export interface CheckedGlob extends CheckedQuery {
  sort: 'path' | 'modified'
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 60))
  if (Array.isArray(value)) return 'a list'
  return value !== null && typeof value === 'object' ? 'an object' : String(value)
}

function refuse(name: string, expected: string, value: unknown): never {
  const message = `\`${name}\` must be ${expected}, but it is ${describe(value)}.`
  throw name === 'pattern' ? new SearchError('INVALID_PATTERN', message) : new TypeError(message)
}

export function checkFlag(name: string, value: unknown): boolean {
  return value == null ? false : typeof value === 'boolean' ? value : refuse(name, 'true or false', value)
}

export function checkCount(name: string, value: unknown, fallback: number): number {
  if (value == null) return fallback
  const isCount = typeof value === 'number' && value >= 0 && Math.floor(value) === value
  return isCount ? value : refuse(name, 'a whole number, 0 or more', value)
}

/** One string counts as a list of one. */
function checkStrings(name: string, value: unknown): string[] {
  const list: unknown[] = value == null ? [] : Array.isArray(value) ? value : [value]
  return list.every((item) => typeof item === 'string')
    ? [...list]
    : refuse(name, 'a string or a list of strings', value)
}

function checkQuery(
  query: GrepQuery | GlobQuery,
  globs: string[],
  { deny, allowOutsideRoot }: Boundary,
  defaultLimit: number,
): CheckedQuery {
  const { path, signal } = query
  if (path != null && typeof path !== 'string') refuse('path', 'a string', path)
  if (signal != null && typeof signal.addEventListener !== 'function') refuse('signal', 'an AbortSignal', signal)
  const selection = {
    globs: [...globs, ...checkStrings('globs', query.globs)],
    types: checkStrings('types', query.types),
    deny,
    hidden: checkFlag('hidden', query.hidden),
    noIgnore: checkFlag('noIgnore', query.noIgnore),
    maxDepth: checkCount('maxDepth', query.maxDepth, Infinity),
    follow: checkFlag('follow', query.follow),
  }
  if (selection.follow && (!allowOutsideRoot || deny.length > 0)) {
    const why = 'A symlink may lead anywhere, so `follow` needs a workspace with `allowOutsideRoot` and without `deny`.'
    throw new SearchError('OUTSIDE_ROOT', why)
  }
  Filter.at({ spelled: '', real: '' }, selection) // Throws for a bad glob or type, even if no folder is walked.
  return {
    path: path || undefined,
    selection,
    offset: checkCount('offset', query.offset, 0),
    limit: checkCount('limit', query.limit, defaultLimit),
    signal: signal ?? undefined,
  }
}

function checkObject(query: unknown): void {
  if (query === null || typeof query !== 'object') refuse('query', 'an object such as { pattern }', query)
}

export function checkGrep(query: GrepQuery, boundary: Boundary, defaultLimit = DEFAULT_LIMIT): CheckedGrep {
  checkObject(query)
  if (query.pattern == null) refuse('pattern', 'a string or a list of strings', query.pattern)
  const around = checkCount('context', query.context, 0)
  const context = {
    before: checkCount('before', query.before, around),
    after: checkCount('after', query.after, around),
    once: checkFlag('contextOnce', query.contextOnce),
  }
  return {
    ...checkQuery(query, [], boundary, defaultLimit),
    pattern: {
      pattern: checkStrings('pattern', query.pattern),
      ...Object.fromEntries(PATTERN_FLAGS.map((name) => [name, checkFlag(name, query[name])])),
    },
    context: context.before + context.after > 0 ? context : undefined,
    countByFile: checkFlag('countByFile', query.countByFile),
    rawLines: checkFlag('rawLines', query.rawLines),
    lineFeeds: checkFlag('lineFeeds', query.lineFeeds),
  }
}

export function checkGlob(query: GlobQuery, boundary: Boundary): CheckedGlob {
  checkObject(query)
  if (typeof query.pattern !== 'string') refuse('pattern', 'a string', query.pattern)
  const sort = query.sort ?? 'path'
  if (sort !== 'path' && sort !== 'modified') refuse('sort', "'path' or 'modified'", sort)
  return { ...checkQuery(query, [query.pattern], boundary, DEFAULT_LIMIT), sort }
}

/** Checks the options of `openWorkspace`. A deny list that cannot be read is refused, never applied in part. */
export function checkOptions<Options extends LocalOptions>(options: Options): Options {
  if (options === null || typeof options !== 'object') refuse('options', 'an object such as { root }', options)
  const { root, freshness } = options
  if (typeof root !== 'string' || root === '') refuse('root', 'the path of a folder', root)
  if (freshness != null && freshness !== 'auto' && freshness !== 'strict')
    refuse('freshness', "'auto' or 'strict'", freshness)
  checkFlag('index', options.index)
  for (const name of ['cacheBytes', 'maxWatches', 'maxEntries'] as const) checkCount(name, options[name], 0)
  const deny = checkStrings('deny', options.deny)
  compileGlobList(deny)
  return { ...options, deny, allowOutsideRoot: checkFlag('allowOutsideRoot', options.allowOutsideRoot) }
}
