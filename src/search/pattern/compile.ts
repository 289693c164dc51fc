import { SearchError } from '../errors.js'
import type { GrepQuery } from '../types.js'
import { buildAutomaton } from './automaton.js'
import { findLiterals, indexQuery } from './literals.js'
import { Look } from './looks.js'
import { Memo } from './memo.js'
import { parse } from './parse.js'
import { choosePrefilter } from './prefilter.js'
import type { Program } from './program.js'
import { confineToLine } from './single-line.js'
import { concat, minBytes, type Tree } from './tree.js'

export type PatternOptions = Pick<GrepQuery, 'pattern' | 'literal' | 'word' | 'ignoreCase' | 'smartCase'>

/** In characters, over all the patterns of one search. */
const MAX_PATTERN_LENGTH = 100_000

const compiled = new Memo<Program>(16)

/**
 * Compiles a pattern as ripgrep reads it. Programs are shared, so they must not be changed or transferred.
 * Throws `INVALID_PATTERN`, `LIMIT_EXCEEDED`, or `UNAVAILABLE` for a regex where WebAssembly cannot run.
 */
export function compilePattern({ pattern, word, literal, ignoreCase, smartCase }: PatternOptions): Program {
  const patterns = checkedPatterns(pattern)
  const options = { literal: Boolean(literal), ignoreCase: Boolean(ignoreCase), smartCase: Boolean(smartCase) }
  const id = JSON.stringify([patterns, options, Boolean(word)])
  return compiled.get(id, () => {
    const bare = confineToLine(parse(patterns, options))
    const tree = word ? wholeWord(bare) : bare
    const automaton = buildAutomaton(tree)
    const literals = findLiterals(tree)
    const prefilter = choosePrefilter(literals, automaton.looks !== 0)
    return { id, automaton, prefilter, required: indexQuery(literals.condition), minBytes: minBytes(tree) }
  })
}

function checkedPatterns(pattern: string | string[]): string[] {
  const patterns = [pattern].flat()
  if (!patterns.every((text) => typeof text === 'string')) {
    throw new SearchError('INVALID_PATTERN', 'The pattern must be a string or an array of strings.')
  }
  const length = patterns.reduce((sum, text) => sum + Math.max(text.length, 1), 0)
  if (length > MAX_PATTERN_LENGTH) {
    const message = `The pattern has ${length} characters, and the limit is ${MAX_PATTERN_LENGTH}. Split it into several searches.`
    throw new SearchError('LIMIT_EXCEEDED', message)
  }
  return [...new Set(patterns)].map((text) => text.toWellFormed())
}

function wholeWord(tree: Tree): Tree {
  return concat([
    { kind: 'look', look: Look.WordStartHalfUnicode },
    tree,
    { kind: 'look', look: Look.WordEndHalfUnicode },
  ])
}
