// Globs as awk regexes, for what ripgrep cannot match itself: find's pattern and the deny list. They are literals in the
// program, because BusyBox compiles any other regex at each use. Awks disagree about escapes and about bytes that are not
// ASCII, so the regexes hold neither: they match a percent-encoded path that has a comma for each `/`.
import { EMPTY_BRACES, SLASH, type Token } from '../select/glob.js'
import { parseGlobList } from '../select/rules.js'
import { AWK_ENCODE } from './frame.js'

const ANY_BUT_SLASH = '([^,%]|%..)'

/** What stands for a byte in an encoded path. */
function encoded(byte: number): string {
  const char = String.fromCharCode(byte)
  if (byte === SLASH) return ','
  return /[A-Za-z0-9_.]/.test(char) ? char : `%${byte.toString(16).toUpperCase().padStart(2, '0')}`
}

function classRegex(accepts: (byte: number) => boolean): string {
  const bytes = Array.from({ length: 255 }, (_, i) => i + 1).filter(accepts)
  if (bytes.length === 254 && !accepts(SLASH)) return ANY_BUT_SLASH
  const endings = new Map<string, string>()
  for (const code of bytes.map(encoded)) {
    const start = code.slice(0, -1)
    endings.set(start, (endings.get(start) ?? '') + code.at(-1))
  }
  return `(${Array.from(endings, ([start, members]) => `${start}[${members}]`).join('|') || encoded(0)})`
}

function tokenRegex(token: Token): string {
  switch (token.kind) {
    case 'byte':
      return encoded(token.byte).replace('.', '[.]')
    case 'class':
      return classRegex((byte) => token.negated !== token.ranges.some(([low, high]) => low <= byte && byte <= high))
    case 'star':
      return `${ANY_BUT_SLASH}*`
    case 'folders':
      return '(.*,)?'
    case 'rest':
      return '([^%]|%..)*'
    case 'either':
      if (token === EMPTY_BRACES) return '' // Not every awk takes `()`.
      return `(${token.branches.map((branch) => branch.map(tokenRegex).join('')).join('|')})`
  }
}

/** A regex literal for what `plain(path)` gives. */
export function globRegex(tokens: Token[]): string {
  return `/^${tokens.map(tokenRegex).join('')}$/`
}

/** Defines `plain(path)`, which encodes a path, and `denied(path, isFolder)`, which takes one from the start of the walk. */
export function awkGlobs(deny: string[]): string {
  const tests = parseGlobList(deny).map(
    ({ tokens, negated, foldersOnly }) =>
      `  if (${foldersOnly ? 'isFolder && ' : ''}path ~ ${globRegex(tokens)}) return ${negated ? 0 : 1}\n`,
  )
  return `${AWK_ENCODE}
BEGIN { rules = ${tests.length} }
function plain(path) { path = encode(path, "[^A-Za-z0-9_./%]"); gsub("/", ",", path); return path }
function refused(path, isFolder) {
${tests.reverse().join('')}  return 0
}
function denied(path, isFolder,   names, count, i, above) {
  if (!rules) return 0
  count = split(plain(ENVIRON["guarded"] path), names, ",")
  for (i = 1; i < count; i++) {
    if (names[i] == "") continue
    above = above names[i]
    if (!(above in verdict)) verdict[above] = refused(above, 1)
    if (verdict[above]) return 1
    above = above ","
  }
  return refused(above names[count], isFolder)
}`
}
