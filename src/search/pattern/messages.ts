// Pattern errors: ripgrep's own message, then how to fix the pattern. Its advice about flags is left out, since a
// model's tool has none.
import { SearchError } from '../errors.js'

const OR_LITERAL = 'or search for the text as a literal (-F).'

const FIXES: [complaint: RegExp, fix: string][] = [
  [
    /unclosed group|unopened group/,
    `To match a parenthesis, escape it as \\( or \\), and a backslash as \\\\, ${OR_LITERAL}`,
  ],
  [/unclosed character class/, `To match a square bracket, escape it as \\[, ${OR_LITERAL}`],
  [
    /look-around/,
    'Match the surrounding text itself, use \\b or a negated class such as [^x], or search more broadly and filter the lines.',
  ],
  [/backreferences/, 'Write the repeated part out again, or search more broadly and filter the lines.'],
  [
    /repetition operator missing/,
    `To match *, +, ? or {, escape it with a backslash, ${OR_LITERAL} For any text, write .* rather than *.`,
  ],
  [/repetition count range/, 'Write the smaller count first, as in {2,5}.'],
  [/repetition|decimal literal/, `To match a brace, escape it as \\{, ${OR_LITERAL}`],
  [/escape sequence|hexadecimal/, `To match a backslash, double it as \\\\, ${OR_LITERAL}`],
  [/class range|range boundary/, 'To match a hyphen in a class, put it last or escape it as \\-.'],
  [/Unicode property/, 'Use a general category or a script, such as \\p{Lu} or \\p{Greek}.'],
  [/Unicode not allowed/, 'Remove (?-u), or write each byte as \\xHH.'],
  [/flag/, 'The flags are i, m, s, x, u, U and R, as in (?i). To match a parenthesis, escape it as \\(.'],
]

export function syntaxError(message: string): SearchError {
  if (message.startsWith('Compiled regex exceeds')) return tooLarge()
  const complaint = message.slice(message.lastIndexOf('error: '))
  if (complaint.includes('maximum number of nested')) {
    return new SearchError('LIMIT_EXCEEDED', 'The pattern nests more than 250 levels deep. Remove needless groups.')
  }
  const fix = FIXES.find(([known]) => known.test(complaint))?.[1] ?? `Correct the marked part, ${OR_LITERAL}`
  return invalid(message, fix)
}

export function lineFeedError(): SearchError {
  return invalid(
    'the literal "\\n" is not allowed in a regex',
    'Lines are matched one at a time. Search for one of the lines and read around it; $ matches the end of a line, and \\\\n a backslash before an n.',
  )
}

export function nulError(): SearchError {
  return invalid(
    'pattern contains "\\0" but it is impossible to match',
    'A file with a NUL byte counts as binary and is not searched. Remove the NUL from the pattern.',
  )
}

export function tooLarge(): SearchError {
  return new SearchError(
    'LIMIT_EXCEEDED',
    'The compiled pattern exceeds the size limit. Lower its repetition counts, or split it into several searches.',
  )
}

const invalid = (message: string, fix: string): SearchError =>
  new SearchError('INVALID_PATTERN', `${message}\n\n${fix}`)
