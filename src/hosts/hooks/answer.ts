// A hook is a new process after every shell command, so settings and the condenser load only when there is work.

import type { Conversation } from '../../conversation/conversation.js'
import { claude } from './claude.js'
import type { Client, ClientName, HookEvent } from './client.js'
import { codex } from './codex.js'
import { recallCommand } from './launcher.js'

const CLIENTS: Record<ClientName, Client> = { claude, codex }
const SHELL_TOOLS: unknown[] = ['Bash', 'PowerShell']
/** The condenser's own threshold, which cannot be imported without loading it. */
const MIN_BYTES = 2048
const RECALL = /\bwinnow(?:\.js|\.cmd)?['"]?\s+recall\s.*?\b([0-9a-f]{16})/is

export function isClientName(name: string): name is ClientName {
  return Object.hasOwn(CLIENTS, name)
}

/** Past 10,000 characters Claude Code shows only the first 2,000, and past 10,000 bytes Codex drops the middle. */
const MAX_RULES_BYTES = 10_000

type Open = () => Promise<Conversation>

async function afterCommand(client: Client, event: HookEvent, open: Open): Promise<object | undefined> {
  const command = typeof event.tool_input?.command === 'string' ? event.tool_input.command : ''
  const text = client.textOf(event.tool_response)
  const recalled = RECALL.exec(command)?.[1]
  if (recalled) return void (await open()).count.recalledInShell(recalled, text)
  const reading = Buffer.byteLength(text) < MIN_BYTES ? undefined : client.read(event)
  const revision = reading && (await (await open()).revise({ ...reading, kind: 'shell', command }))
  return revision && reading.replaceWith(revision.text.trimEnd())
}

async function atSessionStart(event: HookEvent, conversation: Conversation): Promise<object | undefined> {
  await conversation.keepAlive()
  const { projectRulesText } = await import('../../memory/project-rules.js')
  const rules = projectRulesText(conversation.runtime.home, event.cwd ?? process.cwd())
  const additionalContext = rules && (await conversation.rulesWithin(rules, MAX_RULES_BYTES))
  return additionalContext ? { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } } : undefined
}

/** What to print for one event, if anything. No answer ever holds a command or a permission. */
export async function answerHook(
  name: ClientName,
  event: HookEvent,
  onWarning: (fault: unknown) => void,
): Promise<object | undefined> {
  const open: Open = async () => {
    const runtime = (await import('../../conversation/runtime.js')).createRuntime({ host: name, onWarning })
    return runtime.conversation(event.session_id, { recallCommand: recallCommand(runtime) })
  }
  if (event.hook_event_name === 'SessionStart') return atSessionStart(event, await open())
  const isShellResult = event.hook_event_name === 'PostToolUse' && SHELL_TOOLS.includes(event.tool_name)
  return isShellResult ? afterCommand(CLIENTS[name], event, open) : undefined
}
