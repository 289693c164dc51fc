// `npx tsx scripts/regex-parity.ts FOLDER` runs the Rust regex crate's test cases (its `testdata/*.toml`) through an
// indexed workspace, a scanning one and real ripgrep. Every haystack becomes a file, every pattern is searched in all of
// them, and ripgrep's answer is the right one: the cases' own expectations are for a library that does not go by lines.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { rgPath } from '@vscode/ripgrep'
import { parse } from 'smol-toml'
import { SearchError } from '../src/search/errors.js'
import { openWorkspace } from '../src/search/open.js'
import type { Workspace } from '../src/search/types.js'
import { bundle } from './bundle.js'

interface Case {
  name: string
  regex: string
  haystack: string
  unescape?: boolean
  unicode?: boolean
  'case-insensitive'?: boolean
}

/** The matching lines as `path:number:line`, or a refusal of the pattern. */
type Answer = string[] | 'refused'

function readCases(folder: string): Case[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.toml'))
    .flatMap((file) => {
      const { test = [] } = parse(readFileSync(join(folder, file), 'utf8')) as { test?: Case[] }
      return test.map((each) => ({ ...each, name: `${file.slice(0, -'.toml'.length)}-${each.name}` }))
    })
}

function haystackBytes({ haystack, unescape: escaped }: Case): Buffer {
  if (!escaped) return Buffer.from(haystack)
  const named: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0', '\\': '\\' }
  const bytes = Buffer.from(haystack)
    .toString('latin1')
    .replace(
      /\\(?:x([\da-fA-F]{2})|([nrt0\\]))/g,
      (_, hex, name) => named[name] ?? String.fromCharCode(parseInt(hex, 16)),
    )
  return Buffer.from(bytes, 'latin1')
}

function askRipgrep(root: string, pattern: string, ignoreCase: boolean): Answer {
  const flags = ['--no-config', '--json', '--sort=path', ignoreCase ? '-i' : '-s', '-e', pattern]
  const { status, stdout, error } = spawnSync(rgPath, flags, {
    cwd: root,
    stdio: ['ignore', 'pipe', 'ignore'],
    maxBuffer: Infinity,
  })
  if (error) throw error
  if (status === 2) return 'refused'
  const events = String(stdout)
    .trim()
    .split('\n')
    .map((json) => JSON.parse(json))
  return events
    .filter(({ type }) => type === 'match')
    .map(({ data: { path, line_number, lines } }) => {
      const line: string = lines.text ?? Buffer.from(lines.bytes, 'base64').toString()
      return `${path.text}:${line_number}:${line.replace(/\r?\n$/, '')}`
    })
}

async function askWinnow(workspace: Workspace, pattern: string, ignoreCase: boolean): Promise<Answer> {
  try {
    const { matches } = await workspace.grep({ pattern, ignoreCase, limit: Infinity })
    return matches.map(({ path, lineNumber, line }) => `${path}:${lineNumber}:${line}`)
  } catch (error) {
    if (error instanceof SearchError && error.code === 'INVALID_PATTERN') return 'refused'
    throw error
  }
}

function describeDifference(expected: Answer, actual: Answer): string {
  if (expected === 'refused' || actual === 'refused')
    return `only ${actual === 'refused' ? 'Winnow' : 'ripgrep'} refuses it`
  const only = (some: string[], others: string[]) =>
    JSON.stringify(some.filter((line) => !others.includes(line)).slice(0, 3))
  return `lacks ${only(expected, actual)}, adds ${only(actual, expected)}`
}

async function compare(cases: Case[], root: string): Promise<number> {
  for (const each of cases) writeFileSync(join(root, each.name), haystackBytes(each))
  const workspaces = { index: await openWorkspace({ root }), scan: await openWorkspace({ root, index: false }) }
  await workspaces.index.ready()
  const { index, files } = workspaces.index.status()
  console.log(`index: ${index}, ${files} files`)
  let differences = 0
  let refused = 0
  let lines = 0
  for (const { name, regex, unicode = true, 'case-insensitive': ignoreCase = false } of cases) {
    const pattern = unicode ? regex : `(?-u)${regex}`
    const expected = askRipgrep(root, pattern, ignoreCase)
    if (expected === 'refused') refused++
    else lines += expected.length
    for (const [mode, workspace] of Object.entries(workspaces)) {
      const actual = await askWinnow(workspace, pattern, ignoreCase)
      if (isDeepStrictEqual(actual, expected)) continue
      differences++
      console.log(`${name} ${JSON.stringify(pattern)}, ${mode}: ${describeDifference(expected, actual)}`)
    }
  }
  await Promise.all(Object.values(workspaces).map((workspace) => workspace.close()))
  console.log(
    `${cases.length} patterns (ripgrep refuses ${refused}), ${lines} matching lines, ${differences} differences`,
  )
  return differences
}

const folder = process.argv[2]
const cases = folder ? readCases(folder) : []
if (cases.length === 0) {
  console.error('Usage: npx tsx scripts/regex-parity.ts FOLDER, where FOLDER holds test cases as *.toml')
  process.exit(2)
}
await bundle()
const root = mkdtempSync(join(tmpdir(), 'winnow-parity-'))
try {
  process.exitCode = (await compare(cases, root)) === 0 ? 0 : 1
} finally {
  rmSync(root, { recursive: true })
}
