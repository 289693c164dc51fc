// The classes that are parsed on their own, apart from their pattern. There are two kinds:
// - Large Unicode classes. rregex needs 5 ms to hand over each `\w`, and 150 ms to compile `\w{100}`.
// - Classes under `(?-u)`. rregex searches strings, so it refuses whatever could match invalid UTF-8; ripgrep does not.
import { Memo } from './memo.js'
import { RustSyntaxError, rustSyntax } from './rust-syntax.js'
import { hexValue, type Token } from './tokens.js'
import { clip, type Range, type Tree } from './tree.js'

export const INVALID_UTF8 = 'pattern can match invalid UTF-8'
const LARGE_CLASS = /^\.$|^\[\^|\\[dwpDSWP]/
const POSIX_NAMES: Record<string, string> = { d: 'digit', s: 'space', w: 'word', D: '^digit', S: '^space', W: '^word' }

/** How many different ones a pattern may hold. Each can take 10 ms to parse and encode. */
export const MAX_CLASSES_APART = 500

/** A class of bytes takes up to three entries. */
const parsed = new Memo<Tree>(3 * MAX_CLASSES_APART)

/** The tree for `token` if it is one of those two kinds. */
export function parseApart(token: Token): Tree | undefined {
  if (!token.flags.includes('u')) return parseBytes(token)
  return token.kind === 'class' && LARGE_CLASS.test(token.text) ? parseWith(token.flags, token.text) : undefined
}

export function unicodeWordRanges(): Range[] {
  return rangesOf(parseWith('u', String.raw`\w`))
}

function parseWith(flags: string, text: string): Tree {
  const source = flags.includes('u') ? `(?${flags})${text}` : `(?${flags}-u)${text}`
  return parsed.get(source, () => rustSyntax(source))
}

function parseBytes(token: Token): Tree | undefined {
  if (isHighByte(token))
    return parsed.get(token.text, () => ({ kind: 'literal', bytes: Uint8Array.of(hexValue(token)!) }))
  if (token.kind !== 'class') return undefined
  try {
    parseWith(token.flags, token.text)
    return undefined
  } catch (error) {
    if (!(error instanceof RustSyntaxError && error.message.endsWith(INVALID_UTF8))) throw error
    return parsed.get(`${token.flags}:${token.text}`, () => parseAsLatin1(token))
  }
}

/** Only the two-digit escape means a byte: `\x{FF}` is a code point even under `(?-u)`. */
function isHighByte(token: Token): boolean {
  return token.kind === 'literal' && /^\\x[^{]*$/.test(token.text) && hexValue(token)! >= 0x80
}

/** Reads a class of bytes as the first 256 code points. Bytes above ASCII have no case, so they are parsed without `i`. */
function parseAsLatin1({ text, flags, members }: Token): Tree {
  const source = members?.map(asciiOnly).join('') ?? (text === '.' ? text : `[[:${POSIX_NAMES[text[1]!]}:]]`)
  const low = clip(rangesOf(parseWith(`${flags}u`, source)), 0, 0x7f)
  const high = clip(rangesOf(parseWith(`${flags.replace('i', '')}u`, source)), 0x80, 0xff)
  return { kind: 'class', unicode: false, ranges: [...low, ...high] }
}

function asciiOnly(member: Token): string {
  const { kind, text } = member
  const wide = kind === 'literal' && !isHighByte(member) && (hexValue(member) ?? text.codePointAt(0)!) >= 0x80
  if (wide || /^\\[pP]/.test(text)) {
    throw new RustSyntaxError(`regex parse error:\n    ${text}\n    ^\nerror: Unicode not allowed here`)
  }
  return kind === 'class' && text.startsWith('\\') ? `[:${POSIX_NAMES[text[1]!]}:]` : text
}

/** Rust's tree gives a class of one character as a literal. */
function rangesOf(tree: Tree): Range[] {
  if (tree.kind !== 'literal') return tree.kind === 'class' ? tree.ranges : []
  const codePoint = Buffer.from(tree.bytes).toString().codePointAt(0)!
  return [[codePoint, codePoint]]
}
