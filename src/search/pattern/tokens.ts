// Splits a pattern into tokens without judging it: rregex does the parsing. The tokens tell smart case which characters
// are literals, and tell `parse.ts` where the classes are and which flags govern them.

export interface Token {
  kind: 'literal' | 'class' | 'other'
  text: string
  /** The flags in force, out of `FLAGS`. */
  flags: string
  /** For a bracketed class: the tokens that make it up, brackets included. */
  members?: Token[]
}

const FLAGS = 'imsuxRU'
/** What the `x` flag skips. */
const GAP = String.raw`(?:\p{White_Space}|#[^\n]*(?:\n|$))*`

function grammar(gap: string) {
  const sticky = (source: string) => new RegExp(source, 'suy')
  const hex = (digits: number) => String.raw`${gap}(?:\{[^}]*\}?|(?:${gap}\p{AHex}){${digits}})`
  return {
    gap: sticky(gap),
    flags: sticky(String.raw`\(${gap}\?[a-zA-Z\-]*[:)]`),
    group: sticky(String.raw`\((?:${gap}\?P?<[^>]*>?)?`),
    operator: sticky(String.raw`[)|*+?^$]|\{[^}]*\}?|\\[AzbB<>]`),
    namedClass: sticky(String.raw`\\[dswDSW]|\\[pP]${gap}(?:\{[^}]*\}?|.)`),
    literal: sticky(String.raw`\\(?:x${hex(2)}|u${hex(4)}|U${hex(8)}|.)|.`),
    bracket: sticky(String.raw`\[${gap}\^?${gap}`),
    posixClass: sticky(
      String.raw`\[:\^?(?:alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit):\]`,
    ),
    setOperator: sticky('&&|--|~~'),
  }
}

type Grammar = ReturnType<typeof grammar>
let grammars: { plain: Grammar; verbose: Grammar } | undefined

/** The texts of the tokens add up to `pattern`. */
export function tokenize(pattern: string, flags: string): Token[] {
  return new Tokenizer(pattern, flags).all()
}

class Tokenizer {
  private at = 0
  private readonly outerFlags: string[] = []

  constructor(
    private readonly pattern: string,
    private flags: string,
  ) {}

  all(): Token[] {
    const tokens: Token[] = []
    while (this.at < this.pattern.length) tokens.push(this.take('gap') ?? this.group() ?? this.atom())
    return tokens
  }

  private group(): Token | undefined {
    const token = this.take('flags') ?? this.take('group') ?? this.take('operator')
    if (token?.text === ')') this.flags = this.outerFlags.pop() ?? this.flags
    if (!token?.text.startsWith('(')) return token
    if (!token.text.endsWith(')')) this.outerFlags.push(this.flags)
    const [, on = '', off = ''] = /\?(\w*)-?(\w*)[:)]$/.exec(token.text) ?? []
    this.flags = [...FLAGS].filter((flag) => (this.flags + on).includes(flag) && !off.includes(flag)).join('')
    return token
  }

  private atom(): Token {
    if (this.pattern[this.at] === '[') return this.bracketed()
    return (
      this.take('namedClass', 'class') ?? this.take('literal', this.pattern[this.at] === '.' ? 'class' : 'literal')!
    )
  }

  private bracketed(): Token {
    const start = this.at
    const members: Token[] = []
    let depth = 0
    do {
      const member = depth > 0 ? this.take('posixClass', 'class') : undefined
      const opening = member ? undefined : this.take('bracket')
      if (opening) {
        depth++
        members.push(opening)
        // A bracket that would close an empty class is a member of it.
        if (this.pattern[this.at] === ']') members.push(this.take('literal', 'literal')!)
      } else if (!member && this.pattern[this.at] === ']') {
        depth--
        members.push(this.take('literal')!)
      } else members.push(member ?? this.member())
    } while (depth > 0 && this.at < this.pattern.length)
    return { kind: 'class', text: this.pattern.slice(start, this.at), flags: this.flags, members }
  }

  private member(): Token {
    return (
      this.take('gap') ??
      this.take('setOperator') ??
      this.take('namedClass', 'class') ??
      this.take('literal', 'literal')!
    )
  }

  private take(rule: keyof Grammar, kind: Token['kind'] = 'other'): Token | undefined {
    grammars ??= { plain: grammar(''), verbose: grammar(GAP) }
    const expression = (this.flags.includes('x') ? grammars.verbose : grammars.plain)[rule]
    expression.lastIndex = this.at
    const text = expression.exec(this.pattern)?.[0]
    if (!text) return undefined
    this.at += text.length
    return { kind, text, flags: this.flags }
  }
}

/** The code point of a `\x`, `\u` or `\U` escape. */
export function hexValue({ text }: Token): number | undefined {
  return /^\\[xuU]/.test(text) ? Number.parseInt(text.slice(2).replace(/#.*|\P{AHex}/gu, ''), 16) : undefined
}

/** ripgrep's `--smart-case`: ignore case if the pattern has a literal and none of its literals is upper case. */
export function isAllLowerCase(tokens: Token[]): boolean {
  const literals = tokens.flatMap((token) => token.members ?? token).filter(({ kind }) => kind === 'literal')
  return literals.length > 0 && !literals.some(isUpperCase)
}

function isUpperCase(literal: Token): boolean {
  const value = hexValue(literal)
  if (value === undefined) return /^\p{Uppercase}/u.test(literal.text)
  return value <= 0x10ffff && /\p{Uppercase}/u.test(String.fromCodePoint(value))
}
