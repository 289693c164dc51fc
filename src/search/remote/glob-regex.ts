// Globs as awk regexes, for what ripgrep cannot match itself: find's pattern and the deny list. Awks disagree about
// escapes and about bytes that are not ASCII, so the regexes hold neither: they match a percent-encoded path.
import type { BytePath } from '../select/byte-path.js'
import type { Token } from '../select/glob.js'
import type { Rule } from '../select/glob-set.js'
import { AWK_ENCODE } from './frame.js'

const PLAIN = /[A-Za-z0-9_./]/
const ANY_BUT_SLASH = '([^/%]|%..)'
const HEX_DIGITS = [...'0123456789ABCDEF']

/** `plain(path)` encodes a path for these regexes. `denied(path, isFolder)` takes one from the start of the walk. */
export const AWK_GLOBS = `${AWK_ENCODE}
function plain(path) { return encode(path, "[^A-Za-z0-9_./%]") }
BEGIN { rules = split(ENVIRON["deny"], rule, " "); for (i = 1; i <= rules; i++) regex[i] = substr(rule[i], 3) }
function refused(path, isFolder,   i) {
  for (i = rules; i > 0; i--)
    if ((isFolder || substr(rule[i], 2, 1) == "a") && path ~ regex[i]) return substr(rule[i], 1, 1) == "-"
  return 0
}
function denied(path, isFolder,   names, count, i, above) {
  if (!rules) return 0
  count = split(plain(ENVIRON["guarded"] path), names, "/")
  for (i = 1; i < count; i++) {
    if (names[i] == "") continue
    above = above names[i]
    if (!(above in verdict)) verdict[above] = refused(above, 1)
    if (verdict[above]) return 1
    above = above "/"
  }
  return refused(above names[count], isFolder)
}`

function hex(byte: number): string {
  return byte.toString(16).toUpperCase().padStart(2, '0')
}

function byteRegex(byte: number): string {
  const char: BytePath = String.fromCharCode(byte)
  return char === '.' ? '[.]' : PLAIN.test(char) ? char : `%${hex(byte)}`
}

function classRegex(accepts: (byte: number) => boolean): string {
  const bytes = Array.from({ length: 255 }, (_, i) => i + 1).filter(accepts)
  if (bytes.length === 254 && !accepts(0x2f)) return ANY_BUT_SLASH
  const isPlain = (byte: number): boolean => PLAIN.test(String.fromCharCode(byte))
  const encoded = bytes.filter((byte) => !isPlain(byte)).map(hex)
  const sets = HEX_DIGITS.map((high) => [`%${high}`, encoded.map((code) => (code[0] === high ? code[1] : '')).join('')])
  sets.push(['', String.fromCharCode(...bytes.filter(isPlain))])
  const branches = sets.filter(([, members]) => members).map(([prefix, members]) => `${prefix}[${members}]`)
  return `(${branches.join('|') || '%00'})`
}

function tokenRegex(token: Token): string {
  switch (token.kind) {
    case 'byte':
      return byteRegex(token.byte)
    case 'class':
      return classRegex((byte) => token.negated !== token.ranges.some(([low, high]) => low <= byte && byte <= high))
    case 'star':
      return `${ANY_BUT_SLASH}*`
    case 'folders':
      return '(.*/)?'
    case 'rest':
      return '([^%]|%..)*'
    case 'either':
      return `(${token.branches.map((branch) => branch.map(tokenRegex).join('')).join('|')})`
  }
}

export function globRegex(tokens: Token[]): string {
  return `^${tokens.map(tokenRegex).join('')}$`
}

/** The variable `deny` of `AWK_GLOBS`: for each rule `-` or `+`, then `f` for folders or `a` for all, then its regex. */
export function denyRules(rules: Rule[]): string {
  return rules
    .map(({ tokens, negated, foldersOnly }) => `${negated ? '+' : '-'}${foldersOnly ? 'f' : 'a'}${globRegex(tokens)}`)
    .join(' ')
}
