// Measures candidate presentation flags against condensing alone, in o200k tokens with the `[winnow] ran:` line counted.
import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { condense } from '../src/condense/index.js'
import { ENV, makeProject, type State } from './rewrite/project.js'

interface Candidate {
  /** Each is a state of the repository, a command, and its rewritten form. */
  cases: [State, string, string][]
  /** Matches what a reader may need from the original. All of it must be in the rewritten form's output. */
  facts: RegExp
}

const STATES: State[] = ['clean', 'three edits', 'forty edits', 'merging']
const STATUS_FACTS = /\S+\.(?:ts|md)|main|still merging/g
const inEachState = (from: string, to: string): Candidate['cases'] => STATES.map((state) => [state, from, to])
const withEach = (from: string, to: string, rests: string[]): Candidate['cases'] =>
  rests.map((rest) => ['forty edits', `${from} ${rest}`, `${to} ${rest}`])

const CANDIDATES: Candidate[] = [
  { cases: inEachState('git status', 'git -c advice.statusHints=false status'), facts: STATUS_FACTS },
  { cases: inEachState('git status', 'git status --short --branch'), facts: STATUS_FACTS },
  { cases: withEach('git log', 'git log --oneline', ['-1', '-5']), facts: /\b[0-9a-f]{40}\b|Bench|Edit \d files/g },
  { cases: withEach('git diff', 'git diff --unified=1', ['--cached', 'HEAD']), facts: /^[ +-].+/gm },
  { cases: withEach('git diff', 'git diff --stat-graph-width=5', ['--stat', '--stat HEAD~5']), facts: /\S+\.ts/g },
  { cases: withEach('ls', 'ls -go', ['-l src', '-l src/condense']), facts: /\w[\w.-]+/g },
  {
    cases: withEach('tree', 'tree --charset=ascii', ['-L 1', 'src/config', 'src/hosts', '-d', 'src']),
    facts: /\w[\w.-]+/g,
  },
  {
    cases: withEach(
      'jq',
      'jq -c',
      ['.name', '.scripts', '.devDependencies', 'keys'].map((f) => `${f} package.json`),
    ),
    facts: /"[^"]*"/g,
  },
]

function outputOf(command: string, cwd: string): string | undefined {
  const { status, stdout } = spawnSync('bash', ['-c', command], { cwd, env: ENV, encoding: 'utf8' })
  return status === 0 ? stdout : undefined
}

const tokensShown = (command: string, output: string): number => countTokens(condense({ command, output }).text)

const projects = new Map(STATES.map((state) => [state, makeProject(state)]))
try {
  console.log('| Rewritten form | State | Condensed | Rewritten | Facts lost |\n|---|---|--:|--:|--:|')
  for (const { cases, facts } of CANDIDATES) {
    for (const [state, command, rewritten] of cases) {
      const [before, after] = [command, rewritten].map((form) => outputOf(form, projects.get(state)!))
      if (before === undefined || after === undefined) {
        console.log(`| \`${rewritten}\` | not installed | | | |`)
        continue
      }
      const lost = new Set(before.match(facts)?.filter((fact) => !after.includes(fact))).size
      const tokens = countTokens(`[winnow] ran: ${rewritten}\n`) + tokensShown(command, after)
      console.log(`| \`${rewritten}\` | ${state} | ${tokensShown(command, before)} | ${tokens} | ${lost} |`)
    }
  }
} finally {
  for (const folder of projects.values()) rmSync(folder, { recursive: true, force: true })
}
