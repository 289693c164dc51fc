import { INVALID_UTF8, MAX_CLASSES_APART, parseApart } from './classes.js'
import { Memo } from './memo.js'
import { syntaxError, tooLarge } from './messages.js'
import { RustSyntaxError, rustSyntax } from './rust-syntax.js'
import { isAllLowerCase, tokenize } from './tokens.js'
import { concat, type Range, type Tree } from './tree.js'

export interface ParseOptions {
  literal?: boolean
  ignoreCase?: boolean
  smartCase?: boolean
  /** `.` matches a line feed too. */
  dotAll?: boolean
  /** Keep capturing groups, as marks. */
  groups?: boolean
}

const METACHARACTERS = /[\\.+*?()|[\]{}^$#&~-]/g
/** Text with no operator but `|`, where only punctuation is escaped. */
const PLAIN_TEXT = /^(?:[^\\.+*?()[\]{}^$\n]|\\[\\.+*?()[\]{}^$/-])*$/
/** The two letters outside ASCII that fold into it: the Kelvin sign and the long s. */
export const FOLDS_TO_ASCII: Readonly<Record<string, string>> = { k: '\u212a', s: '\u017f' }

/** One tree for each ASCII character, so that its trie is built once. */
const folded = new Memo<Tree>(128)

/** The tree of the patterns as alternatives. */
export function parse(patterns: string[], options: ParseOptions): Tree {
  return parsePlainText(patterns, options) ?? parseRegex(patterns, options)
}

/** Most searches are for plain text, which needs no parser. */
function parsePlainText(patterns: string[], { literal, ignoreCase, smartCase }: ParseOptions): Tree | undefined {
  if (!literal && !patterns.every((pattern) => PLAIN_TEXT.test(pattern))) return undefined
  const texts = literal ? patterns : patterns.flatMap((pattern) => pattern.replace(/\\(.)/g, '$1').split('|'))
  const all = texts.join('')
  if (all.includes('\n') || ((ignoreCase || smartCase) && /[^\0-\x7f]/.test(all))) return undefined
  const fold = ignoreCase || (smartCase && !/[A-Z]/.test(all))
  const parts = texts.map((text) =>
    fold ? concat([...text].map((letter) => folded.get(letter, () => eitherCase(letter)))) : textLiteral(text),
  )
  return parts.length === 1 ? parts[0] : { kind: 'either', parts }
}

const textLiteral = (text: string): Tree => ({ kind: 'literal', bytes: Buffer.from(text) })

function eitherCase(character: string): Tree {
  const lower = character.toLowerCase()
  const upper = character.toUpperCase()
  if (lower === upper) return textLiteral(character)
  const forms = [...(upper + lower + (FOLDS_TO_ASCII[lower] ?? ''))]
  return { kind: 'class', unicode: true, ranges: forms.map((form): Range => [form.charCodeAt(0), form.charCodeAt(0)]) }
}

function parseRegex(patterns: string[], { literal, ignoreCase, smartCase, dotAll, groups }: ParseOptions): Tree {
  // Joined just as ripgrep joins them, which shows in its messages and makes `a)(b` a valid pattern.
  const source = patterns.map((text) => `(?:${literal ? text.replace(METACHARACTERS, '\\$&') : text})`).join('|')
  const fold = ignoreCase || (smartCase && isAllLowerCase(tokenize(source, 'u')))
  try {
    return parseWithStandIns(source, `${fold ? 'i' : ''}m${dotAll ? 's' : ''}u`, groups)
  } catch (error) {
    if (!(error instanceof RustSyntaxError)) throw error
    throw syntaxError(originalComplaint(source) ?? error.message)
  }
}

/** Parses `source` with a named group standing in for each class that is parsed apart. */
function parseWithStandIns(source: string, flags: string, keepsGroups = false): Tree {
  let prefix = 'class_'
  while (source.includes(prefix)) prefix += prefix
  const standIns = new Map<string, Tree>()
  const distinct = new Set<Tree>()
  const texts = tokenize(source, flags).map((token) => {
    const tree = parseApart(token)
    if (!tree) return token.text
    if (distinct.add(tree).size > MAX_CLASSES_APART) throw tooLarge()
    const name = prefix + standIns.size
    standIns.set(name, tree)
    return `(?<${name}>_)`
  })
  let standInsSoFar = 0
  return rustSyntax(`(?${flags})${texts.join('')}`, (index, name, body) => {
    const standIn = standIns.get(name!)
    if (standIn) standInsSoFar = Number(name!.slice(prefix.length)) + 1
    if (standIn || !keepsGroups) return standIn ?? body()
    const slot = 2 * (index - standInsSoFar)
    return concat([{ kind: 'mark', slot, name }, body(), { kind: 'mark', slot: slot + 1 }])
  })
}

/** The parser's message about the pattern as it was written, without stand-ins. */
function originalComplaint(source: string): string | undefined {
  try {
    rustSyntax(source)
    return undefined
  } catch (error) {
    const { message } = error as Error
    return message.endsWith(INVALID_UTF8) ? undefined : message
  }
}
