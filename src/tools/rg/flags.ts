import { parseArgs } from 'node:util'
import type { GrepQuery } from '../../search/index.js'
import { caselessGlob } from './caseless-glob.js'

/** A command line in ripgrep's terms. An undefined switch follows ripgrep's default for the output's destination. */
export interface RgOptions {
  query: GrepQuery & { pattern: string[]; globs: string[]; types: string[] }
  paths: string[]
  mode: 'lines' | 'json' | 'count' | 'count-matches' | 'files-with-matches' | 'files' | 'help'
  /** Outranks the mode, wherever it stands. */
  quiet: boolean
  /** How often `-u` was given. */
  unrestricted: number
  onlyMatching: boolean
  maxCount: number
  /** Longer lines are left out, or cut if `preview` is set. */
  maxColumns: number
  preview?: boolean
  replacement?: string
  /** `--iglob`, whose globs come after all those of `-g`. */
  caselessGlobs: string[]
  column?: boolean
  /** A row for each match. */
  vimgrep?: boolean
  /** A NUL byte follows each path. */
  nul?: boolean
  /** Files that cannot be read are not reported. */
  silent?: boolean
  lineNumbers?: boolean
  fileNames?: boolean
  heading?: boolean
  colour?: boolean
  /** The values of the caller's own flags. */
  extra: Record<string, string>
}

export class RgUsageError extends Error {}

export class RgUnknownFlag extends RgUsageError {
  constructor(readonly flag: string) {
    const advice = ['-P', '--pcre2'].includes(flag)
      ? "Patterns have the syntax of ripgrep's default engine, without look-around or backreferences."
      : 'To search for text that starts with a dash, put -e before it.'
    super(`${flag} is not a flag here. ${advice}`)
  }
}

interface Flag {
  short?: string
  /** What the help calls the flag's value, if it takes one. */
  value?: string
  /** Flags without help are accepted for the sake of habit. */
  help?: string
  apply(options: RgOptions, value: string): unknown
}

function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new RgUsageError(`takes a whole number, not ${JSON.stringify(value)}`)
  return Number(value)
}

function oneOf(value: string, ...allowed: string[]): string {
  if (!allowed.includes(value)) throw new RgUsageError(`takes ${allowed.join(' or ')}, not ${JSON.stringify(value)}`)
  return value
}

const set =
  (values: Partial<RgOptions>): Flag['apply'] =>
  (options) =>
    Object.assign(options, values)
const ask =
  (values: Partial<GrepQuery>): Flag['apply'] =>
  (options) =>
    Object.assign(options.query, values)
const askCount =
  (key: 'before' | 'after' | 'context' | 'maxDepth'): Flag['apply'] =>
  (options, value) =>
    Object.assign(options.query, { [key]: count(value) })

const FLAGS: Record<string, Flag> = {
  regexp: {
    short: 'e',
    value: 'PATTERN',
    help: 'A pattern; may be repeated',
    apply: (o, v) => o.query.pattern.push(v),
  },
  'ignore-case': { short: 'i', help: 'Ignore case', apply: ask({ ignoreCase: true, smartCase: false }) },
  'smart-case': {
    short: 'S',
    help: 'Ignore case unless the pattern has a capital',
    apply: ask({ ignoreCase: false, smartCase: true }),
  },
  'case-sensitive': { short: 's', apply: ask({ ignoreCase: false, smartCase: false }) },
  'fixed-strings': { short: 'F', help: 'Take the pattern literally', apply: ask({ literal: true }) },
  'word-regexp': { short: 'w', help: 'Match whole words', apply: ask({ word: true, wholeLine: false }) },
  'line-regexp': { short: 'x', help: 'Match whole lines', apply: ask({ word: false, wholeLine: true }) },
  'invert-match': { short: 'v', help: 'Show the lines that do not match', apply: ask({ invert: true }) },
  multiline: { short: 'U', help: 'Let a match span lines', apply: ask({ multiline: true }) },
  'multiline-dotall': { help: 'With -U, let . match a line break', apply: ask({ dotAll: true }) },
  text: { short: 'a', help: 'Search binary files as text', apply: ask({ text: true }) },
  glob: {
    short: 'g',
    value: 'GLOB',
    help: 'Search these files; !GLOB leaves them out',
    apply: (o, v) => o.query.globs.push(v),
  },
  iglob: { value: 'GLOB', help: 'The same, whatever the case', apply: (o, v) => o.caselessGlobs.push(v) },
  type: {
    short: 't',
    value: 'TYPE',
    help: 'Search files of this type, such as ts or py',
    apply: (o, v) => o.query.types.push(v),
  },
  'type-not': {
    short: 'T',
    value: 'TYPE',
    help: 'Leave out files of this type',
    apply: (o, v) => o.query.types.push(`!${v}`),
  },
  'max-depth': { short: 'd', value: 'N', help: 'Go at most N levels down', apply: askCount('maxDepth') },
  maxdepth: { value: 'N', apply: askCount('maxDepth') },
  follow: { short: 'L', help: 'Follow symlinks', apply: ask({ follow: true }) },
  hidden: { short: '.', help: 'Search hidden files too', apply: ask({ hidden: true }) },
  'no-ignore': { help: 'Search ignored files too', apply: ask({ noIgnore: true }) },
  unrestricted: {
    short: 'u',
    apply: (o) => Object.assign(o.query, ++o.unrestricted === 1 ? { noIgnore: true } : { hidden: true }),
  },
  'after-context': { short: 'A', value: 'N', help: 'Show N lines after each match', apply: askCount('after') },
  'before-context': { short: 'B', value: 'N', help: 'Show N lines before each match', apply: askCount('before') },
  context: { short: 'C', value: 'N', help: 'Show N lines on both sides', apply: askCount('context') },
  'max-count': {
    short: 'm',
    value: 'N',
    help: 'At most N matches a file',
    apply: (o, v) => Object.assign(o, { maxCount: count(v) }),
  },
  'max-columns': {
    short: 'M',
    value: 'N',
    help: 'Leave out lines longer than N bytes',
    apply: (o, v) => Object.assign(o, { maxColumns: count(v) || Infinity }),
  },
  'max-columns-preview': { help: 'Show the start of such lines', apply: set({ preview: true }) },
  replace: {
    short: 'r',
    value: 'TEXT',
    help: 'Print TEXT for each match, with $1 or $name for a group',
    apply: (o, v) => Object.assign(o, { replacement: v }),
  },
  'only-matching': { short: 'o', help: 'Print only the matched text', apply: set({ onlyMatching: true }) },
  'files-with-matches': {
    short: 'l',
    help: 'Print only the names of files that match',
    apply: set({ mode: 'files-with-matches' }),
  },
  count: { short: 'c', help: 'Print the number of matching lines in each file', apply: set({ mode: 'count' }) },
  'count-matches': { help: 'Print the number of matches in each file', apply: set({ mode: 'count-matches' }) },
  files: { help: 'Print the files that would be searched', apply: set({ mode: 'files' }) },
  quiet: { short: 'q', help: 'Print nothing', apply: set({ quiet: true }) },
  json: { help: 'Print { matches, total, skipped }', apply: set({ mode: 'json' }) },
  'line-number': { short: 'n', help: 'Show line numbers (-N hides them)', apply: set({ lineNumbers: true }) },
  'no-line-number': { short: 'N', apply: set({ lineNumbers: false }) },
  column: { help: 'Show the column of the first match', apply: set({ column: true }) },
  vimgrep: { help: 'Print a row for each match, with its line and column', apply: set({ vimgrep: true }) },
  null: { short: '0', help: 'End each path with a NUL byte', apply: set({ nul: true }) },
  'with-filename': { short: 'H', help: 'Show file names (-I hides them)', apply: set({ fileNames: true }) },
  'no-filename': { short: 'I', apply: set({ fileNames: false }) },
  heading: { help: 'Group by file (--no-heading does not)', apply: set({ heading: true }) },
  'no-heading': { apply: set({ heading: false }) },
  color: {
    value: 'WHEN',
    help: 'auto, always or never',
    apply: (o, v) =>
      Object.assign(o, { colour: oneOf(v, 'auto', 'always', 'never') === 'auto' ? undefined : v === 'always' }),
  },
  sort: { value: 'path', apply: (_o, v) => oneOf(v, 'path') },
  pretty: { short: 'p', apply: set({ colour: true, heading: true, lineNumbers: true }) },
  'no-messages': { apply: set({ silent: true }) },
  threads: { short: 'j', value: 'N', apply: (_o, v) => count(v) },
  'sort-files': { apply: set({}) },
  'no-config': { apply: set({}) },
  help: { short: 'h', apply: set({ mode: 'help' }) },
}

export function rgFlagHelp(): string {
  const rows = Object.entries(FLAGS).flatMap(([name, { short, value, help }]) =>
    help ? `  ${`${short ? `-${short},` : '   '} --${name} ${value ?? ''}`.padEnd(28)}${help}` : [],
  )
  return rows.join('\n')
}

function applyFlag(options: RgOptions, flag: Flag, value: string | undefined): void {
  if (flag.value && value === undefined) throw new RgUsageError('needs a value')
  if (!flag.value && value !== undefined) throw new RgUsageError('takes no value')
  flag.apply(options, value ?? '')
}

/** `extraFlags` are long flags with a value that only the caller knows. Where two flags conflict, the last wins. */
export function parseRgFlags(args: string[], extraFlags: string[] = []): RgOptions {
  const flags = new Map(Object.entries(FLAGS))
  for (const name of extraFlags)
    flags.set(name, { value: name, apply: (o, v) => Object.assign(o.extra, { [name]: v }) })
  const types = [...flags].map(([name, { short, value }]) => [
    name,
    { type: value ? 'string' : 'boolean', ...(short && { short }) },
  ])
  // Not strict, because a value may start with a dash, as in `-e --force`.
  const { tokens, positionals } = parseArgs({ args, options: Object.fromEntries(types), strict: false, tokens: true })

  const query = { pattern: [], globs: [], types: [] }
  const options: RgOptions = {
    query,
    paths: positionals,
    mode: 'lines',
    quiet: false,
    unrestricted: 0,
    onlyMatching: false,
    maxCount: Infinity,
    maxColumns: Infinity,
    caselessGlobs: [],
    extra: {},
  }
  for (const token of tokens) {
    if (token.kind !== 'option') continue
    const flag = flags.get(token.name)
    if (!flag) throw new RgUnknownFlag(token.rawName)
    // To ripgrep, `-g=GLOB` is `-g GLOB`.
    const value = token.inlineValue && !token.rawName.startsWith('--') ? token.value.replace(/^=/, '') : token.value
    try {
      applyFlag(options, flag, value)
    } catch (error) {
      throw new RgUsageError(`${token.rawName} ${(error as Error).message}.`)
    }
    if (options.mode === 'help') return options
  }
  options.query.globs.push(...options.caselessGlobs.map(caselessGlob))
  if (options.query.pattern.length === 0 && options.mode !== 'files') {
    if (positionals.length === 0) throw new RgUsageError('give a pattern to search for.')
    options.query.pattern = options.paths.splice(0, 1)
  }
  return options
}
