import { SearchError } from '../errors.js'
import type { GrepQuery } from '../types.js'
import { buildAutomaton } from './automaton.js'
import { findLiterals, indexQuery } from './literals.js'
import { Look } from './looks.js'
import { Memo } from './memo.js'
import { nulError } from './messages.js'
import { parse } from './parse.js'
import { choosePrefilter } from './prefilter.js'
import type { Program, Required } from './program.js'
import { confineToLine, reachesLineEnds } from './single-line.js'
import { concat, leavesOf, minBytes, type Tree } from './tree.js'

export const PATTERN_FLAGS = [
  'literal',
  'word',
  'wholeLine',
  'ignoreCase',
  'smartCase',
  'invert',
  'multiline',
  'dotAll',
  'text',
] as const
export type PatternOptions = Pick<GrepQuery, 'pattern' | (typeof PATTERN_FLAGS)[number]>

/** In characters, over all the patterns of one search. */
const MAX_PATTERN_LENGTH = 100_000

const compiled = new Memo<Program>(16)

/**
 * Compiles a pattern as ripgrep reads it. Programs are shared, so they must not be changed or transferred.
 * Throws `INVALID_PATTERN`, `LIMIT_EXCEEDED`, or `UNAVAILABLE` for a regex where WebAssembly cannot run.
 */
export function compilePattern(options: PatternOptions): Program {
  const id = programId(options)
  return compiled.get(id, () => {
    const { invert = false, text = false } = options
    const { tree, multiline } = treeOf(options)
    const automaton = buildAutomaton(tree)
    const literals = findLiterals(tree)
    const prefilter = choosePrefilter(tree, literals, automaton.looks !== 0)
    const required: Required = invert ? { kind: 'any' } : indexQuery(literals.condition)
    return { id, automaton, prefilter, required, minBytes: minBytes(tree), multiline, invert, text }
  })
}

/** Equal for options that compile to the same program. */
function programId(options: PatternOptions): string {
  return JSON.stringify([checkedPatterns(options.pattern), PATTERN_FLAGS.filter((name) => options[name])])
}

/** What is to be matched, and whether against whole files. With `groups`, the tree has marks for them. */
export function treeOf(options: PatternOptions, groups = false): { tree: Tree; multiline: boolean } {
  const dotAll = options.multiline && options.dotAll
  const bare = parse(checkedPatterns(options.pattern), { ...options, dotAll, groups })
  if (!options.text && leavesOf(bare).some(needsNul)) throw nulError()
  const tree = options.wholeLine
    ? between(Look.StartLF, bare, Look.EndLF)
    : options.word
      ? between(Look.WordStartHalfUnicode, bare, Look.WordEndHalfUnicode)
      : bare
  const multiline = options.multiline === true && reachesLineEnds(tree)
  return { tree: multiline ? tree : confineToLine(tree), multiline }
}

function needsNul(leaf: Tree): boolean {
  if (leaf.kind === 'literal') return leaf.bytes.includes(0)
  return leaf.kind === 'class' && leaf.ranges.length === 1 && leaf.ranges[0]![1] === 0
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

function between(before: number, tree: Tree, after: number): Tree {
  return concat([{ kind: 'look', look: before }, tree, { kind: 'look', look: after }])
}
