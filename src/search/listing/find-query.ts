import { posix } from 'node:path'
import { type CheckedQuery, checkGlob } from '../query.js'
import { type BytePath, isAscii, toBytePath } from '../select/byte-path.js'
import { parseGlob, type Token } from '../select/glob.js'
import type { GlobState } from '../select/glob-set.js'
import { remember } from '../select/rules.js'
import type { Boundary } from '../tree/place.js'
import type { EntryType, FindQuery } from '../types.js'

const ABSOLUTE = /^([A-Za-z]:)?\//

export interface FindPattern {
  tokens: Token[]
  /** The tokens must match this, followed by an entry's path from the start. If undefined, they must match its name. */
  prefix: BytePath | undefined
  /** The pattern has no upper case, so A to Z are lowered in what it is matched against. */
  ignoreCase: boolean
}

export interface CheckedFind extends CheckedQuery {
  pattern: FindPattern
  type: EntryType | undefined
}

function parsePattern(source: string, root: string, path = ''): FindPattern {
  const glob = source.replace(/^(\.\/)+/, '') || '*'
  const ignoreCase = glob === glob.toLowerCase()
  const parse = (text: string): Token[] => parseGlob(text, { lenient: false, source })
  if (!source.includes('/')) return { tokens: parse(glob), prefix: undefined, ignoreCase }
  if (!ABSOLUTE.test(glob)) return { tokens: parse(`/${glob}`), prefix: '/', ignoreCase }
  const start = posix.join(ABSOLUTE.test(path) ? '' : root.replaceAll('\\', '/'), path, '/')
  return { tokens: parse(glob), prefix: toBytePath(start), ignoreCase }
}

export function checkFind(query: FindQuery, boundary: Boundary): CheckedFind {
  // A glob that only excludes leaves the choice of entries to the ignore rules.
  const walk = { pattern: '!.git', globs: [], types: [], maxDepth: undefined, follow: false }
  const checked = checkGlob(typeof query?.pattern === 'string' ? { ...query, ...walk } : query, boundary)
  const type = query.type ?? undefined
  if (type !== undefined && type !== 'file' && type !== 'directory') {
    throw new TypeError(`\`type\` must be 'file' or 'directory', but it is ${JSON.stringify(type)}.`)
  }
  return { ...checked, pattern: parsePattern(query.pattern, boundary.root, checked.path), type }
}

export function lowerAscii(text: BytePath): BytePath {
  return isAscii(text) ? text.toLowerCase() : text.replace(/[A-Z]+/g, (upper) => upper.toLowerCase())
}

/** The pattern's state at the start of what it is matched against: an entry's path from the start, or its name. */
export function findState({ tokens, prefix = '', ignoreCase }: FindPattern): GlobState {
  const state = remember(`find ${JSON.stringify(tokens)}`, () => [{ tokens, negated: false, foldersOnly: false }])
  return state.after(ignoreCase ? lowerAscii(prefix) : prefix)
}

/** Tests a path from the start of the walk, without a final `/`. */
export function findMatcher(pattern: FindPattern): (path: BytePath) => boolean {
  const state = findState(pattern)
  return (path) => {
    const subject = pattern.prefix === undefined ? path.slice(path.lastIndexOf('/') + 1) : path
    return state.verdict(pattern.ignoreCase ? lowerAscii(subject) : subject, false) === 'plain'
  }
}
