// The soak's script. A round changes the workspace from outside, makes ten calls, and checks each answer.
// Patterns, queries and outputs differ from round to round, so that a cache without a bound would show.
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ModelRequest, ScriptedCall, Step } from '../../test/harness/model.js'

export const CALLS_PER_ROUND = 10
export const ROUNDS_PER_CONVERSATION = 10

/** One log in this many is large enough to be condensed on the worker thread. */
const LARGE_LOG_EVERY = 10
const QUERIES = ['run a workflow', 'start a subagent', 'list background jobs', 'search the web', 'create a goal']

interface Check extends ScriptedCall {
  answer: RegExp
}

function changeFiles(root: string, round: number): void {
  rmSync(join(root, `churn/${round - 1}`), { recursive: true, force: true })
  mkdirSync(join(root, `churn/${round}/deep`), { recursive: true })
  writeFileSync(join(root, `churn/${round}/deep/new.soak`), `created_in_${round}_\n`)
  appendFileSync(join(root, 'packages/dsh-tools/lib/index.js'), `// appended_in_${round}_\n`)
}

function checksFor(round: number, lastLog: string | undefined): Check[] {
  const lines = round % LARGE_LOG_EVERY === 5 ? 12_000 : 400
  const command = `seq -f 'INFO round ${round} handled request %g' ${lines}; echo 'ERROR in round ${round}'`
  const created = `churn/${round}/deep/new\\.soak`
  const grep = (pattern: string, answer: RegExp): Check => ({ tool: 'grep', args: { pattern }, answer })
  const recall = {
    tool: 'recall',
    args: { id: lastLog, lines: '200' },
    answer: RegExp(`${round - 1} handled request 200`),
  }
  return [
    {
      tool: 'bash',
      args: { command, description: 'Print a log' },
      answer: RegExp(`ERROR in round ${round}[^]*recall`),
    },
    grep('created_in_\\d+_', RegExp(`^Found 1 match\\s+${created}`)),
    grep(`appended_in_${round}_`, /^Found 1 match\b/),
    grep(`class \\w+Error extends|absent_${round}`, /^Found \d+ /),
    { tool: 'glob', args: { pattern: '**/*.soak' }, answer: RegExp(`^${created}$`) },
    { tool: 'find', args: { pattern: '*.soak' }, answer: RegExp(`^${created}$`) },
    lastLog ? recall : grep(`absent_${round}`, /^No matches/),
    { tool: 'tool_search', args: { query: `${QUERIES[round % QUERIES.length]} ${round}` }, answer: /^Tools found/m },
    {
      tool: 'write',
      args: { file_path: `churn/${round}/own.txt`, content: `written_in_${round}_` },
      answer: /Created/,
    },
    grep('written_in_\\d+_', RegExp(`^Found 1 match[^]*written_in_${round}_`)),
  ]
}

/** The steps of `conversations` conversations in `root`. A wrong answer fails the run. */
export function soakSteps(root: string, conversations: number): Step[] {
  let pending: Check[] = []
  let lastLog: string | undefined
  let round = 0

  function verify({ body }: ModelRequest): void {
    if (pending.length === 0) return
    const results = body.messages.filter(({ role }) => role === 'tool').slice(-pending.length)
    for (const [index, { tool, args, answer }] of pending.splice(0).entries()) {
      const text = results[index]?.content ?? ''
      if (!answer.test(text)) throw new Error(`Round ${round}: ${tool} ${JSON.stringify(args)} answered:\n${text}`)
      if (tool === 'bash') lastLog = /recall ([0-9a-f]{16})/.exec(text)?.[1]
    }
  }

  const nextRound: Step = (request) => {
    verify(request)
    changeFiles(root, ++round)
    pending = checksFor(round, lastLog)
    return { calls: pending.map(({ tool, args }) => ({ tool, args })) }
  }
  const finish: Step = (request) => {
    verify(request)
    return { text: 'Done.' }
  }
  return Array.from({ length: conversations }, () => [...Array(ROUNDS_PER_CONVERSATION).fill(nextRound), finish]).flat()
}
