// A hook is a new process after every shell command, so settings and the condenser load only when there is work.
import { winnowHome } from '../../config/home.js'
import type { Runtime } from '../../conversation/runtime.js'
import { claude } from './claude.js'
import type { Client, ClientName, HookEvent } from './client.js'
import { codex } from './codex.js'

const CLIENTS: Record<ClientName, Client> = { claude, codex }
const SHELL_TOOLS: unknown[] = ['Bash', 'PowerShell']
/** The condenser's own threshold, which cannot be imported without loading it. */
const MIN_BYTES = 2048
const RECALL = /\bwinnow(?:\.js|\.cmd)?['"]?\s+recall\s.*?\b([0-9a-f]{16})/is

export function isClientName(name: string): name is ClientName {
  return Object.hasOwn(CLIENTS, name)
}

async function afterCommand(
  name: ClientName,
  event: HookEvent,
  load: () => Promise<Runtime>,
): Promise<object | undefined> {
  const command = typeof event.tool_input?.command === 'string' ? event.tool_input.command : ''
  const text = CLIENTS[name].textOf(event.tool_response)
  const recalled = RECALL.exec(command)?.[1]
  if (recalled) {
    const { countRecall } = await import('./count-recall.js')
    return void countRecall(await load(), { id: recalled, text, conversation: event.session_id })
  }
  const reading = Buffer.byteLength(text) < MIN_BYTES ? undefined : CLIENTS[name].read(event)
  if (!reading) return undefined
  const [runtime, { condenseResult }] = await Promise.all([load(), import('./condense.js')])
  return condenseResult(runtime, reading, { command, conversation: event.session_id })
}

/** Retention spares the originals of a conversation that is in use, as one that was just resumed is. */
async function markLive(conversation: string | undefined): Promise<void> {
  if (!conversation) return
  const { openRecallStore } = await import('../../store/recall.js')
  await openRecallStore(winnowHome()).touch(conversation)
}

async function atSessionStart(event: HookEvent, load: () => Promise<Runtime>): Promise<object | undefined> {
  const { projectRulesText } = await import('../../memory/project-rules.js')
  const rules = projectRulesText(winnowHome(), event.cwd ?? process.cwd())
  if (!rules) return undefined
  const [runtime, { restoreRules }] = await Promise.all([load(), import('./rules.js')])
  return restoreRules(runtime, rules, event.session_id)
}

/** What to print for one event, if anything. No answer ever holds a command or a permission. */
export async function answerHook(
  name: ClientName,
  event: HookEvent,
  onWarning: (fault: unknown) => void,
): Promise<object | undefined> {
  const load = async (): Promise<Runtime> =>
    (await import('../../conversation/runtime.js')).createRuntime({ host: name, onWarning })
  if (event.hook_event_name === 'SessionStart') {
    await markLive(event.session_id).catch(onWarning)
    return atSessionStart(event, load)
  }
  const isShellResult = event.hook_event_name === 'PostToolUse' && SHELL_TOOLS.includes(event.tool_name)
  return isShellResult ? afterCommand(name, event, load) : undefined
}
