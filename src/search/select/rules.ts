import { isUtf8 } from 'node:buffer'
import { SearchError } from '../errors.js'
import { Memo } from '../pattern/memo.js'
import { parseGlob, SLASH } from './glob.js'
import { compileGlobs, type GlobState, type Rule } from './glob-set.js'

const WHITE_SPACE = /\p{White_Space}/u

// A DFA grows as it is used, so the same rules should meet the same one in every query. Each takes tens of kilobytes
// in every thread, and unlike ignore files, most of a query's globs never come again.
const ofQueries = new Memo<GlobState>(32)
const ofFiles = new Memo<GlobState>(512)

/** Compiles rules that a query gives, unless a recent one gave the same `key`. */
export function remember(key: string, rules: () => Rule[]): GlobState {
  return ofQueries.get(key, () => compileGlobs(rules()))
}

function trimEnd(line: string): string {
  if (line.endsWith('\\ ')) return line
  let end = line.length
  while (end > 0 && WHITE_SPACE.test(line[end - 1]!)) end--
  return line.slice(0, end)
}

/** One line in gitignore syntax, which `-g` shares. A comment or a blank line gives no rule. */
function parseRule(line: string, lenient: boolean): Rule[] {
  const source = trimEnd(line)
  if (source === '' || source.startsWith('#')) return []
  const negated = source.startsWith('!')
  let glob = negated ? source.slice(1) : source
  const anchored = glob.startsWith('/')
  if (anchored) glob = glob.slice(1)
  const foldersOnly = glob.endsWith('/')
  if (foldersOnly) glob = glob.slice(0, glob.endsWith('\\/') ? -2 : -1)
  if (!anchored && !glob.includes('/') && glob !== '**') glob = `**/${glob}`
  // `a/**` means what is in `a`, and not `a` itself.
  if (glob.endsWith('/**')) glob += '/*'
  return [{ tokens: parseGlob(glob, { lenient, source }), negated, foldersOnly }]
}

/** Throws `INVALID_PATTERN`. */
export function parseGlobList(globs: string[]): Rule[] {
  return globs.flatMap((glob) => parseRule(glob, false))
}

/** Compiles `-g` globs. Throws `INVALID_PATTERN`. */
export function compileGlobList(globs: string[]): GlobState {
  return remember(`globs ${JSON.stringify(globs)}`, () => parseGlobList(globs))
}

/** Whether any of these `-g` globs selects files, so that files which match none are left out. */
export function selectsFiles(globs: string[]): boolean {
  return globs.some((glob) => trimEnd(glob) !== '' && !/^[!#]/.test(glob))
}

/** ripgrep stops reading an ignore file at the first line that is not UTF-8. */
function readableText(content: Buffer): string {
  if (isUtf8(content)) return content.toString()
  let start = 0
  for (
    let end = content.indexOf(10);
    end >= 0 && isUtf8(content.subarray(start, end));
    end = content.indexOf(10, start)
  )
    start = end + 1
  return content.toString('utf8', 0, start)
}

/** Most lines of an ignore file end in a literal name. A state for each of its bytes would be half of a first search. */
function withNameApart(rule: Rule): Rule {
  const { tokens, negated, foldersOnly } = rule
  let name = ''
  for (let end = tokens.length; ; end--) {
    const token = tokens[end - 1]
    if (token?.kind === 'byte' && token.byte !== SLASH) name = String.fromCharCode(token.byte) + name
    else if (name === '' || (token && token.kind !== 'byte' && token.kind !== 'folders')) return rule
    else return { tokens: tokens.slice(0, end), name, negated, foldersOnly }
  }
}

function parseIgnoreLine(line: string): Rule[] {
  try {
    return parseRule(line, true).map(withNameApart)
  } catch (error) {
    if (error instanceof SearchError) return [] // Like git and ripgrep, carry on with the other lines.
    throw error
  }
}

export function compileIgnoreFile(content: Uint8Array): GlobState {
  const text = readableText(Buffer.from(content.buffer, content.byteOffset, content.length))
  const lines = (): string[] => text.replace(/^\uFEFF+/, '').split(/\r?\n/)
  return ofFiles.get(text, () => compileGlobs(lines().flatMap(parseIgnoreLine)))
}
