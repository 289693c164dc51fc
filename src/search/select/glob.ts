import { SearchError } from '../errors.js'
import { toBytePath } from './byte-path.js'

/** One step of a glob, over bytes. */
export type Token =
  | { kind: 'byte'; byte: number }
  /** One byte in (or, if `negated`, outside) the inclusive `ranges`. */
  | { kind: 'class'; negated: boolean; ranges: [number, number][] }
  /** `*`: any bytes but `/`. */
  | { kind: 'star' }
  /** Nothing, or any bytes that end in `/`. */
  | { kind: 'folders' }
  /** Any bytes. */
  | { kind: 'rest' }
  | { kind: 'either'; branches: Token[][] }

export const SLASH = 0x2f
const MAX_BRACE_DEPTH = 200
const BYTES = Array.from({ length: 256 }, (_, byte): Token => ({ kind: 'byte', byte }))
const SEPARATOR = BYTES[SLASH]!
const ANY_BUT_SLASH: Token = { kind: 'class', negated: true, ranges: [[SLASH, SLASH]] }
const STAR: Token = { kind: 'star' }
const FOLDERS: Token = { kind: 'folders' }
const REST: Token = { kind: 'rest' }
/** They match no text, but still keep a `**` beside them from being the start or the end of the glob. */
export const EMPTY_BRACES: Token = { kind: 'either', branches: [[]] }

export interface GlobSyntax {
  /** Reads a `[` that is never closed as itself, as ignore files do. */
  lenient: boolean
  /** The glob as its author wrote it, for messages. */
  source: string
}

function bytesOf(char: string): number[] {
  return Array.from(toBytePath(char), (byte) => byte.charCodeAt(0))
}

/** ripgrep spells each end of a range out as bytes, so only the two that meet at the dash form a range. */
function byteRanges(low: string, high: string): [number, number][] {
  const singles = (bytes: number[]) => bytes.map((byte): [number, number] => [byte, byte])
  const [from, to] = [bytesOf(low), bytesOf(high)]
  if (low === high) return singles(from)
  return [...singles(from.slice(0, -1)), [from.at(-1)!, to[0]!], ...singles(to.slice(1))]
}

class GlobParser {
  private readonly chars: string[]
  private at = 0
  private noMoreClasses = false

  constructor(
    glob: string,
    private readonly syntax: GlobSyntax,
  ) {
    this.chars = [...glob]
  }

  /** Reads to the end of the glob or, inside braces, of one alternative. */
  sequence(depth: number): Token[] {
    const tokens: Token[] = []
    while (this.at < this.chars.length) {
      const char = this.chars[this.at]!
      if (depth > 0 && (char === ',' || char === '}')) break
      this.at++
      if (char === '?') tokens.push(ANY_BUT_SLASH)
      else if (char === '*') this.stars(tokens, depth)
      else if (char === '[') tokens.push(this.characterClass())
      else if (char === '{') tokens.push(this.alternatives(depth + 1))
      else if (char === '}') this.fail("unopened alternate group; missing '{' (maybe escape '}' with '[}]'?)")
      else {
        const literal = char === '\\' ? (this.chars[this.at++] ?? this.fail("dangling '\\'")) : char
        if (literal < '\x80') tokens.push(BYTES[literal.charCodeAt(0)]!)
        else for (const byte of bytesOf(literal)) tokens.push(BYTES[byte]!)
      }
    }
    return tokens
  }

  private fail(reason: string): never {
    throw new SearchError('INVALID_PATTERN', `error parsing glob '${this.syntax.source}': ${reason}`)
  }

  /** An empty alternative matches nothing, so `a{,b}` is `ab`. */
  private alternatives(depth: number): Token {
    if (depth > MAX_BRACE_DEPTH) this.fail(`braces are nested more than ${MAX_BRACE_DEPTH} deep`)
    const branches: Token[][] = []
    for (;;) {
      const branch = this.sequence(depth)
      if (branch.some((token) => token !== EMPTY_BRACES)) branches.push(branch)
      const end = this.chars[this.at++]
      if (end === '}') return branches.length > 0 ? { kind: 'either', branches } : EMPTY_BRACES
      if (end === undefined) this.fail("unclosed alternate group; missing '}' (maybe escape '{' with '[{]'?)")
    }
  }

  /** `**` crosses folders only as a whole path component. Anywhere else it is `*`. */
  private stars(tokens: Token[], depth: number): void {
    const before = this.chars[this.at - 2]
    if (this.chars[this.at] !== '*') return void tokens.push(STAR)
    const after = this.chars[++this.at]
    const leads = tokens.length === 0
    const ends = after === undefined || (!leads && depth > 0 && (after === ',' || after === '}'))
    if (!(leads || before === '/') || !(ends || after === '/')) return void tokens.push(STAR)
    if (after === '/') this.at++
    if (leads) tokens.push(FOLDERS)
    else if (tokens.length > 1 || tokens[0] !== FOLDERS) {
      if (tokens.at(-1) === FOLDERS) tokens.pop()
      tokens.splice(-1, 1, SEPARATOR, ends ? REST : FOLDERS)
    }
  }

  private characterClass(): Token {
    const negated = this.chars[this.at] === '!' || this.chars[this.at] === '^'
    const first = this.at + (negated ? 1 : 0)
    const close = this.noMoreClasses ? -1 : this.chars.indexOf(']', first + 1)
    const ranges = this.noMoreClasses ? [] : this.classRanges(this.chars.slice(first, close < 0 ? undefined : close))
    if (close < 0) {
      if (!this.syntax.lenient) this.fail("unclosed character class; missing ']'")
      this.noMoreClasses = true
      return { kind: 'byte', byte: 0x5b }
    }
    this.at = close + 1
    return { kind: 'class', negated, ranges: ranges.flatMap(([low, high]) => byteRanges(low, high)) }
  }

  private classRanges(members: string[]): [string, string][] {
    const ranges: [string, string][] = []
    for (let i = 0; i < members.length; i++) {
      const [member, last] = [members[i]!, ranges.at(-1)]
      if (member !== '-' || !last || i === members.length - 1) ranges.push([member, member])
      else {
        last[1] = members[++i]!
        if (last[1].codePointAt(0)! < last[0].codePointAt(0)!) this.fail(`invalid range; '${last[0]}' > '${last[1]}'`)
      }
    }
    return ranges
  }
}

/** Parses ripgrep's glob syntax. Throws `INVALID_PATTERN` in ripgrep's words. */
export function parseGlob(glob: string, syntax: GlobSyntax): Token[] {
  const tokens = new GlobParser(glob, syntax).sequence(0)
  return tokens.length === 1 && tokens[0] === FOLDERS ? [REST] : tokens
}
