// What a hook adds to the start of Node itself. Each case is a new process, and the cases take turns.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { distFile } from '../src/base/package.js'
import { changeProjectRules } from '../src/memory/project-rules.js'

const ROUNDS = Number(process.argv[2] ?? 30)
const TARGET_MS = 40

interface Case {
  name: string
  args: string[]
  event?: object
  /** A hook that fails is silent, and would look fast. */
  answers?: boolean
}

function testLog(bytes: number): string {
  const line = (_: unknown, n: number): string =>
    ` ✓ test/unit/part-${n % 37}.test.ts > handles case ${n} (${n % 23} ms)\n`
  const passed = Array.from({ length: bytes / 50 }, line).join('')
  return `${passed.slice(0, passed.lastIndexOf('\n', bytes - 60))}\n\n Tests  all passed\n`
}

function casesIn(home: string): Case[] {
  const hook = (client: string): string[] => [distFile('winnow.js'), 'hook', client]
  const shell = {
    hook_event_name: 'PostToolUse',
    session_id: 's',
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
  }
  const claude = (stdout: string): object => ({ ...shell, tool_response: { stdout, stderr: '' } })
  const start = { hook_event_name: 'SessionStart', source: 'compact', session_id: 's', cwd: home }
  return [
    { name: 'Node, with an empty script', args: [join(home, 'empty.js')] },
    { name: 'claude, 300 B of output', args: hook('claude'), event: claude(testLog(300)) },
    { name: 'codex, 300 B of output', args: hook('codex'), event: { ...shell, tool_response: testLog(300) } },
    { name: 'claude, rules', args: hook('claude'), event: start, answers: true },
    {
      name: 'codex, 10 KB of output',
      args: hook('codex'),
      event: { ...shell, tool_response: testLog(10_000) },
      answers: true,
    },
    { name: 'claude, 29 KB of output', args: hook('claude'), event: claude(testLog(29_000)), answers: true },
  ]
}

function timeOnce({ name, args, event = {}, answers = false }: Case, home: string): number {
  const options = { input: JSON.stringify(event), env: { WINNOW_HOME: home } }
  const started = performance.now()
  const { status, stdout } = spawnSync(process.execPath, args, options)
  const elapsed = performance.now() - started
  if (status !== 0 || stdout.length > 0 !== answers) throw new Error(`${name}: exit code ${status}, answer "${stdout}"`)
  return elapsed
}

const home = realpathSync(mkdtempSync(join(tmpdir(), 'winnow-bench-')))
try {
  writeFileSync(join(home, 'empty.js'), '')
  changeProjectRules(home, home, { add: 'Never push to main' })
  const cases = casesIn(home)
  const rounds = Array.from({ length: ROUNDS }, () => cases.map((one) => timeOnce(one, home)))
  const medians = cases.map((_, at) => rounds.map((round) => round[at]!).sort((a, b) => a - b)[ROUNDS >> 1]!)
  console.log(`Node ${process.versions.node}, median of ${ROUNDS} runs\n`)
  console.log(`| Case | Time | Added | Under ${TARGET_MS} ms |\n|---|--:|--:|---|`)
  for (const [at, { name }] of cases.entries()) {
    const added = medians[at]! - medians[0]!
    const verdict = at === 0 ? '|' : `${added.toFixed(0)} ms | ${added < TARGET_MS ? 'yes' : 'NO'}`
    console.log(`| ${name} | ${medians[at]!.toFixed(0)} ms | ${verdict} |`)
  }
} finally {
  rmSync(home, { recursive: true, force: true })
}
