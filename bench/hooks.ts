// What a hook adds to the start of Node itself. Each case is a new process, and the cases take turns.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { distFile } from '../src/base/package.js'
import { changeProjectRules } from '../src/memory/project-rules.js'

const ROUNDS = Number(process.argv[2] ?? 30)
const PASS_MS = 20
const WORK_MS = 50

interface Case {
  name: string
  args: string[]
  event?: object
  /** A hook that fails is silent, and would look fast. */
  answers?: boolean
  targetMs?: number
}

function testLog(bytes: number): string {
  const line = (_: unknown, n: number): string =>
    ` ✓ test/unit/part-${n % 37}.test.ts > handles case ${n} (${n % 23} ms)\n`
  const passed = Array.from({ length: bytes / 50 }, line).join('')
  return `${passed.slice(0, passed.lastIndexOf('\n', bytes - 60))}\n\n Tests  all passed\n`
}

const source = (file: number): string[] =>
  Array.from({ length: 200 }, (_, n) => `export const limit${n} = computeLimit(${file}, 'zone ${n * file}')`)

const readResponse = (file: number): object => ({
  type: 'text',
  file: { content: source(file).join('\n'), startLine: 1 },
})

/** A Claude Code transcript with `count` reads of 24 KB each, and then the call `now`. */
function writeTranscript(path: string, count: number): void {
  const timestamp = new Date().toISOString()
  const rows = Array.from({ length: count }, (_, file) => {
    const id = `call_${file}`
    const use = { type: 'tool_use', id, name: 'Read', input: { file_path: `/src/${file}.ts` } }
    const content = source(file)
      .map((line, at) => `${at + 1}\t${line}`)
      .join('\n')
    const message = { content: [{ type: 'tool_result', tool_use_id: id, content }] }
    return [
      { parentUuid: `result_${file - 1}`, message: { id, content: [use] }, uuid: id, timestamp },
      { parentUuid: id, message, uuid: `result_${file}`, timestamp, toolUseResult: readResponse(file) },
    ]
  })
  const message = { id: 'now', content: [{ type: 'tool_use', id: 'now', name: 'Read', input: {} }] }
  const open = { parentUuid: `result_${count - 1}`, message, uuid: 'now', timestamp }
  writeFileSync(path, [...rows.flat(), open].map((row) => `${JSON.stringify(row)}\n`).join(''))
}

function casesIn(home: string): Case[] {
  const [claude, codex] = ['claude', 'codex'].map((client) => [distFile('winnow.js'), 'hook', client]) as [
    string[],
    string[],
  ]
  const shell = {
    hook_event_name: 'PostToolUse',
    session_id: 's',
    tool_name: 'Bash',
    tool_input: { command: 'npm test' },
  }
  const ran = (bytes: number): object => ({ ...shell, tool_response: { stdout: testLog(bytes), stderr: '' } })
  const transcript_path = join(home, 'transcript.jsonl')
  writeTranscript(transcript_path, 40)
  const read = (file: number): object => ({
    ...shell,
    transcript_path,
    tool_name: 'Read',
    tool_use_id: 'now',
    tool_input: { file_path: `/src/${file}.ts` },
    tool_response: readResponse(file),
  })
  const start = { hook_event_name: 'SessionStart', source: 'compact', session_id: 's', cwd: home }
  return [
    { name: 'Node, with an empty script', args: [join(home, 'empty.js')] },
    { name: 'claude, 300 B of output', args: claude, event: ran(300), targetMs: PASS_MS },
    {
      name: 'codex, 300 B of output',
      args: codex,
      event: { ...shell, tool_response: testLog(300) },
      targetMs: PASS_MS,
    },
    { name: 'claude, rules', args: claude, event: start, answers: true },
    { name: 'codex, 10 KB condensed', args: codex, event: { ...shell, tool_response: testLog(10_000) }, answers: true },
    { name: 'claude, 29 KB condensed', args: claude, event: ran(29_000), answers: true },
    { name: 'claude, a new read after 40 others', args: claude, event: read(41) },
    { name: 'claude, a repeated read after 40 others', args: claude, event: read(7), answers: true },
  ]
}

function timeOnce({ name, args, event = {}, answers = false }: Case, home: string): number {
  const options = { input: JSON.stringify(event), env: { WINNOW_HOME: home, HOME: home } }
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
  console.log('| Case | Time | Times Node | Added | Target |\n|---|--:|--:|--:|---|')
  for (const [at, { name, targetMs = WORK_MS }] of cases.entries()) {
    const [time, added] = [medians[at]!, medians[at]! - medians[0]!]
    const verdict = at === 0 ? '|' : `${added.toFixed(0)} ms | ${targetMs} ms: ${added <= targetMs ? 'met' : 'MISSED'}`
    console.log(`| ${name} | ${time.toFixed(0)} ms | ${(time / medians[0]!).toFixed(2)} | ${verdict} |`)
  }
} finally {
  rmSync(home, { recursive: true, force: true })
}
