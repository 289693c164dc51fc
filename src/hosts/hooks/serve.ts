// One hook call, from stdin to stdout. A client waits for it after every tool call, so the conversation layer is loaded
// only when there is work. No answer ever holds a permission or changes a command.
import { fstatSync, readFileSync, writeSync } from 'node:fs'
import { winnowHome } from '../../config/home.js'
import { markCalled } from '../../conversation/last-call.js'
import { loadAnswering } from './bytecode.js'
import { claude } from './claude/index.js'
import type { Client, ClientName, Step } from './client.js'
import { codex } from './codex.js'
import { copilot } from './copilot.js'
import { cursor } from './cursor.js'
import { gemini } from './gemini.js'

const CLIENTS: Record<ClientName, Client> = { claude, codex, copilot, gemini, cursor }
/** On a smaller result, the few tokens that could be saved are not worth the time. */
const MIN_BYTES = 1024
const RECALL = /\bwinnow(?:\.js|\.cmd)?['"]?\s+recall\s.*?\b([0-9a-f]{16})/is

const isClientName = (name: string): name is ClientName => Object.hasOwn(CLIENTS, name)

/** The id of the original that the step's command printed. */
const recalledBy = (step: Step): string | undefined =>
  'result' in step ? RECALL.exec(step.result.command ?? '')?.[1] : undefined

function needsWork(step: Step): boolean {
  if (!('result' in step) || recalledBy(step)) return true
  const { output, stderr } = step.result
  return typeof output !== 'string' || Buffer.byteLength(`${output}${stderr ?? ''}`) >= MIN_BYTES
}

function report(fault: unknown): void {
  if (process.env.WINNOW_DEBUG) console.error('winnow hook:', fault)
}

/** `process.stdout` takes 5 ms to set up, so it is left for a pipe that is full and will not wait. */
function print(text: string): void {
  let rest = Buffer.from(text)
  try {
    while (rest.length > 0) rest = rest.subarray(writeSync(1, rest))
  } catch {
    process.stdout.on('error', report).write(rest)
  }
}

/** `bundle` is the built form of `answer.ts`. Never rejects: to most clients, exit code 2 means "block". */
export async function serveHook([client = '', flag, exitCode]: string[], bundle: string): Promise<void> {
  try {
    if (!isClientName(client)) throw new Error(`"${client}" is not one of ${Object.keys(CLIENTS).join(', ')}`)
    markCalled(winnowHome(), client)
    const input = new TextDecoder().decode(readFileSync(0))
    const isFailure = flag === '--failed'
    const given = isFailure ? undefined : CLIENTS[client](JSON.parse(input) as never)
    if (given && 'giveRules' in given) given.setUp?.()
    if (isFailure ? fstatSync(1).size < MIN_BYTES : !given || !needsWork(given)) return

    const { exports, keep } = loadAnswering(bundle)
    const step = given ?? (await exports.failureOf(input, Number(exitCode)))
    if (!step) return
    const reply = await exports.answer(client, step, recalledBy(step), report)
    if (reply) print(`${JSON.stringify(reply)}\n`)
    keep(`${'result' in step ? step.result.kind : 'start'} ${reply ? 'answered' : isFailure ? 'failed' : 'left'}`)
  } catch (error) {
    report(error)
  }
}
