// `winnow audit` on the transcripts that the real clients write, and `winnow trim` on the requests that they send.
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { counted } from '../../src/base/text.js'
import { claudeCommand } from './claude.js'
import { codexCommand, codexConfig } from './codex.js'
import { confirm } from './facts.js'
import { geminiCommand } from './gemini.js'
import type { Reply } from './model.js'
import { openCodeCommand, scriptedProvider } from './opencode.js'
import { type Command, LOG_SERVER, type Played, type Scene } from './scene.js'

/** How far the true saving may be from what `trim` promised. */
const TOLERANCE = 0.1
const DONE = { text: 'Done.' }
const SESSION = '11111111-2222-4333-8444-555555555555'

/** Runs a client. Each reply reports other counts than the last, so that a lost or repeated one shows in the sums. */
function metered({ play, run, winnow }: Scene, { words, env }: Command) {
  const reported = { requests: 0, input: 0, cached: 0, output: 0 }

  function withUsage(reply: Reply): Reply {
    const cached = 700 * reported.requests++
    const tokens = cached + 1000 + reported.requests ** 2
    reported.input += tokens
    reported.cached += cached
    reported.output++
    return { ...reply, tokens, cached }
  }

  /** Requests for a title or a summary are no steps. The audit lists those that a transcript records as `aside`. */
  async function confirmCounts(conversations: number, through: string): Promise<void> {
    const { requests, tokens, aside, files, ...report } = JSON.parse(await winnow('audit', '--json'))
    const found = { requests: requests - aside.requests, input: 0, cached: 0, output: 0 }
    for (const field of ['input', 'cached', 'output'] as const) found[field] = tokens[field] - aside.tokens[field]
    const [seen, expected] = [found, reported].map((counts) => JSON.stringify(counts))
    confirm(`through ${through}, the audit has the model's counts: ${expected}`, seen === expected, seen)
    confirm(
      `in ${counted(conversations, 'conversation')}`,
      report.conversations === conversations,
      report.conversations,
    )
    confirm('and reads every file in full', files.problems.length === 0, JSON.stringify(files))
  }

  const client = (replies: Reply[], ...args: string[]): Promise<Played> =>
    play(replies.map(withUsage), () => run([...words, ...args], env))
  return { client, confirmCounts }
}

/** `start` begins a new conversation. */
async function confirmTrim({ winnow }: Scene, host: string, start: () => Promise<Played>): Promise<void> {
  const before = await start()
  const { tokens, bytes, off } = JSON.parse(await winnow('trim', host, '--yes', '--json'))
  console.log(`  trim switched off ${off.map(({ name }: { name: string }) => name).join(', ')}`)
  const after = await start()
  const promises = { 'o200k tokens': [tokens, countTokens], bytes: [bytes, Buffer.byteLength] } as const
  for (const [unit, [promised, sizeOf]] of Object.entries(promises)) {
    const fewer = sizeOf(before.requests[0]!.body) - sizeOf(after.requests[0]!.body)
    const isKept = fewer > 0 && Math.abs(fewer - promised) <= TOLERANCE * promised
    confirm(`the first request is ${fewer} ${unit} smaller, within 10% of the ${promised} promised`, isKept)
  }
  await winnow('trim', host, '--undo')
  const undone = await start()
  const [was, is] = [before, undone].map(({ requests }) => requests[0]!.body.length)
  confirm('after --undo the request has its old size', was === is, `${was} ${is}`)
}

export async function auditClaude(scene: Scene, command = claudeCommand(scene)): Promise<void> {
  const { client, confirmCounts } = metered(scene, command)
  const claude = (replies: Reply[], ...args: string[]) => client(replies, '-p', 'go', '--allowedTools', 'Bash', ...args)
  const bash = { tool: 'Bash', args: { command: 'sh log.sh 100 0' } }
  const task = { description: 'Look', prompt: 'go', subagent_type: 'general-purpose', run_in_background: false }
  scene.write('.claude.json', { mcpServers: { logs: { command: scene.node, args: [LOG_SERVER] } } })

  const { body } = await claude([bash, DONE], '--session-id', SESSION)
  await confirmTrim(scene, 'claude', () => claude([DONE]))
  const agent = { tool: body.includes('"name":"Agent"') ? 'Agent' : 'Task', args: task }
  await claude([agent, bash, DONE, DONE], '--resume', SESSION)
  await claude([bash, DONE], '--resume', SESSION, '--fork-session')
  await confirmCounts(5, 'a resume, a subagent and a fork')
}

export async function auditCodex(scene: Scene, command = codexCommand(scene)): Promise<void> {
  const { client, confirmCounts } = metered(scene, command)
  const codex = (replies: Reply[], ...args: string[]) => client(replies, 'exec', '--skip-git-repo-check', ...args, 'go')
  const shell = { tool: 'exec_command', args: { cmd: 'sh log.sh 100 0' } }
  const more = `projects."${scene.project}".trust_level = "trusted"
mcp_servers.logs = { command = "${scene.node}", args = ["${LOG_SERVER}"], required = true }
`
  scene.write('.codex/config.toml', codexConfig(scene.model.url) + more)

  await codex([shell, DONE])
  await codex([shell, DONE], 'resume', '--last')
  await confirmCounts(1, 'a resume')
  const [{ id }] = JSON.parse(await scene.winnow('audit', '--json')).dearestConversations
  await codex([shell, DONE], 'fork', id)
  await confirmCounts(2, 'a fork')
  await confirmTrim(scene, 'codex', () => codex([DONE]))
  const spawn = { namespace: 'collaboration', tool: 'spawn_agent', args: { task_name: 'look', message: 'go' } }
  const wait = { namespace: 'collaboration', tool: 'wait_agent', args: { timeout_ms: 10_000 } }
  // Parent and child take their steps in any order.
  await codex([spawn, wait, DONE, DONE], 'resume', id)
  await confirmCounts(5, 'a subagent')
}

export async function auditOpenCode(scene: Scene): Promise<void> {
  const { client, confirmCounts } = metered(scene, openCodeCommand(scene))
  const bash = { tool: 'bash', args: { command: 'sh log.sh 100 0', description: 'Run' } }
  const task = { tool: 'task', args: { description: 'Look', prompt: 'go', subagent_type: 'general' } }
  scene.write(join('.config', 'opencode', 'opencode.json'), scriptedProvider(scene.model.url))
  await client([bash, DONE], 'run', 'go')
  await client([task, bash, DONE, DONE], 'run', '--continue', 'go')
  await client([bash, DONE], 'run', '--continue', '--fork', 'go')
  await confirmCounts(2, 'a resume, a subagent and a fork')
}

export async function auditGemini(scene: Scene): Promise<void> {
  const { client, confirmCounts } = metered(scene, geminiCommand(scene))
  const shell = { tool: 'run_shell_command', args: { command: 'sh log.sh 100 0' } }
  const agent = { tool: 'invoke_agent', args: { agent_name: 'generalist', prompt: 'go' } }
  const complete = { tool: 'complete_task', args: { result: { response: 'Done.' } } }
  await client([shell, DONE], '--yolo', '-p', 'go')
  await client([agent, shell, complete, DONE], '--yolo', '--resume', 'latest', '-p', 'go')
  await confirmCounts(1, 'a resume and a subagent')
}
