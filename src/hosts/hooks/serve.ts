// One hook call, from stdin to stdout. A client waits for it after every tool call, so the conversation layer is loaded
// only when there is work. No answer ever holds a permission or changes a command.
import { fstatSync, readFileSync } from 'node:fs'
import { winnowHome } from '../../config/home.js'
import { markCalled } from '../../conversation/last-call.js'
import { claude } from './claude/index.js'
import type { Client, ClientName, Finish, Step } from './client.js'
import { codex } from './codex.js'
import { copilot } from './copilot.js'
import { cursor } from './cursor.js'
import { gemini } from './gemini.js'

const CLIENTS: Record<ClientName, Client> = { claude, codex, copilot, gemini, cursor }
/** On a smaller result, the few tokens that could be saved are not worth the time. */
const MIN_BYTES = 1024
const RECALL = /\bwinnow(?:\.js|\.cmd)?['"]?\s+recall\s.*?\b([0-9a-f]{16})/is

const isClientName = (name: string): name is ClientName => Object.hasOwn(CLIENTS, name)

function isLarge({ result: { output, stderr } }: Finish): boolean {
  return typeof output !== 'string' || Buffer.byteLength(`${output}${stderr ?? ''}`) >= MIN_BYTES
}

function report(fault: unknown): void {
  if (process.env.WINNOW_DEBUG) console.error('winnow hook:', fault)
}

async function stepOf(client: ClientName, [flag, exitCode]: string[]): Promise<Step | undefined> {
  const input = new TextDecoder().decode(readFileSync(0))
  if (flag !== '--failed') return CLIENTS[client](JSON.parse(input) as never)
  return fstatSync(1).size < MIN_BYTES ? undefined : (await import('./answer.js')).failureOf(input, Number(exitCode))
}

/** Never rejects: to most clients, exit code 2 means "block". */
export async function serveHook([client = '', ...options]: string[]): Promise<void> {
  try {
    if (!isClientName(client)) throw new Error(`"${client}" is not one of ${Object.keys(CLIENTS).join(', ')}`)
    markCalled(winnowHome(), client)
    const step = await stepOf(client, options)
    if (!step) return
    const recalled = 'result' in step ? RECALL.exec(step.result.command ?? '')?.[1] : undefined
    if ('giveRules' in step) step.setUp?.()
    else if (!recalled && !isLarge(step)) return
    const reply = await (await import('./answer.js')).answer(client, step, recalled, report)
    if (reply) process.stdout.on('error', report).write(`${JSON.stringify(reply)}\n`)
  } catch (error) {
    report(error)
  }
}
