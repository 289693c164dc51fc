import type { CatalogTool } from './types.js'

export interface NameParts {
  /** What precedes the tool's own name, such as `mcp__github__`. Empty for a host's own tool. */
  prefix: string
  server: string
  bare: string
}

/** Takes `mcp__server__tool` or `server__tool` apart. */
export function splitName(name: string): NameParts {
  const [, prefix = '', server = ''] = /^((?:mcp__)?(.+?)__)./s.exec(name) ?? []
  return { prefix, server, bare: name.slice(prefix.length) }
}

/** Whether a word can only be meant as a name: `get_issue` or `getIssue`, but not `search`. */
export function isIdentifier(word: string): boolean {
  return /[\p{L}\p{N}][_.:/-]+[\p{L}\p{N}]|\p{Ll}\p{Lu}/u.test(word)
}

/** Models mix up case and separators, so `github.get-issue` and `GitHub__get_issue` are one spelling. */
function loosely(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[_.:/-]+/g, '_')
}

/** The positions of the tools that a word names, under the strictest reading that names any. */
export type NameLookup = (word: string) => readonly number[]

export function createNameLookup(tools: readonly CatalogTool[]): NameLookup {
  const exact = new Map<string, number[]>()
  const unprefixed = new Map<string, number[]>()
  const loose = new Map<string, number[]>()
  const add = (table: Map<string, number[]>, keys: string[], position: number): void => {
    for (const key of new Set(keys)) {
      if (table.has(key)) table.get(key)?.push(position)
      else table.set(key, [position])
    }
  }
  tools.forEach(({ name }, position) => {
    const { server, bare } = splitName(name)
    const shorter = server ? [bare, `${server}__${bare}`] : []
    const method = bare.slice(bare.lastIndexOf('.') + 1)
    add(exact, [name], position)
    add(unprefixed, shorter, position)
    add(loose, [name, ...shorter, ...(isIdentifier(method) ? [method] : [])].map(loosely), position)
  })
  return (word) => exact.get(word) ?? unprefixed.get(word) ?? loose.get(loosely(word)) ?? []
}

interface Mention {
  word: string
  positions: readonly number[]
}

const isFound = ({ positions }: Mention): boolean => positions.length > 0

/** Cuts a query into what could be names. A name may have spaces, so coarser cuts are tried first. */
function candidatesIn(query: string, lookup: NameLookup): Mention[] {
  const text = query.trim().replace(/^select:\s*/i, '')
  const mention = (word: string): Mention => ({ word, positions: lookup(word) })
  if (isFound(mention(query))) return [mention(query)]
  for (const parts of [[text], text.split(/[,，、;|\n]/)]) {
    const mentions = parts.filter((part) => part.trim()).map((part) => mention(part.trim()))
    if (mentions.every(isFound)) return mentions
  }
  // Chinese puts no space around a Latin name, so a change of script ends a word too.
  const words = text.match(/\w+(?:[.:/-]+\w+)*|[^\P{L}\w]+/gu) ?? []
  return words
    .filter((word) => !/^(and|or)$/i.test(word))
    .map(mention)
    .map((each) => (isFound(each) ? each : mention(each.word.replace(/^(functions|tools)\./, ''))))
}

/** Whether a sentence uses a plain word as a name: in backticks, or as in "the echo tool" and "use a subagent". */
function isUsedAsName(word: string, query: string): boolean {
  const forms = [`\`${word}\``, `(?:the |")${word}"? tool\\b`, `\\buse (?:an? |the )?${word}\\b`, `${word} ?工具`]
  return new RegExp(forms.join('|'), 'i').test(query)
}

/**
 * The tool names in a query, in its order. A plain word such as `search` counts only where it is used as a name, or
 * the query is nothing but names: in a sentence it is more likely just a word.
 */
export function mentionsIn(query: string, lookup: NameLookup): Mention[] {
  const candidates = candidatesIn(query, lookup)
  if (candidates.every(isFound)) return candidates
  return candidates.filter((each) => isFound(each) && (isIdentifier(each.word) || isUsedAsName(each.word, query)))
}

/** Whether every word of a query is a tool's name, be it as plain as `echo`. */
export function isAllNames(query: string, lookup: NameLookup): boolean {
  return candidatesIn(query, lookup).every(isFound)
}

/** Whether a query asks for tools by name and for nothing else. A plain word may be a keyword as well. */
export function isOnlyNames(query: string, lookup: NameLookup): boolean {
  return candidatesIn(query, lookup).every((each) => isFound(each) && isIdentifier(each.word))
}
