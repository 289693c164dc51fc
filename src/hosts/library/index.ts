// Winnow for an agent of your own. The caller vouches that the model can reach recall, and that every text that
// `present` returned stays in the context until `compacted()`.
import { runRuleCommand } from '../../commands/rule.js'
import { createRuntime } from '../../conversation/runtime.js'
import type { CallResult } from '../../conversation/types.js'
import type { Rule } from '../../memory/rules.js'
import { openWorkspace } from '../../search/index.js'
import type { ToolDefinition } from '../../tools/search-tools.js'
import { type Pinned, Pins } from './pins.js'
import { type AgentTool, planTools } from './tools.js'

export type { AgentTool, Pinned, Rule }

export interface WinnowOptions {
  /** The name under which `winnow stats` lists your agent. */
  host?: string
  /** A folder on this machine. With one, the model gets `grep`, `find` and `ls` for it, and its project's rules. */
  root?: string
  /** Your own tools. Their results are presented, and if there are many, most wait behind `tool_search`. */
  tools?: readonly AgentTool[]
  /** Where Winnow keeps its files. By default `WINNOW_HOME`, or the user's state folder. */
  home?: string
  /** Settings in the form of `config.json`, which they outrank. */
  settings?: object
  /** Where warnings go. By default, to stderr. */
  onWarning?: (message: string) => void
}

export interface WinnowConversation {
  /** The tools to declare to the model. The list never changes. */
  readonly tools: ToolDefinition[]
  /** Runs a call that the model made, and resolves with what to show it. A failure is shown too. */
  call(name: string, args?: Record<string, unknown>, signal?: AbortSignal): Promise<string>
  /** What to show the model for a result that you got yourself. Never rejects: on any fault it gives `output` back. */
  present(result: CallResult<string>): Promise<string>
  /** The rules and task state that the next request lacks. Append each to the conversation as a user message. */
  reminders(): string[]
  /** Runs what the user typed after `/rule`, and returns the reply for them. */
  rule(input: string): string
  /** The rules and task state as plain data. Save them with the conversation, to resume it in another process. */
  readonly pinned: Pinned
  /** Says that what was shown before has left the context. */
  compacted(): Promise<void>
}

export interface Winnow {
  /** The conversation with this id. A subagent has a context of its own, so it needs an id of its own. */
  conversation(id: string, pinned?: Pinned): WinnowConversation
  /** Stops the search index and its threads. */
  close(): Promise<void>
}

export async function createWinnow(options: WinnowOptions = {}): Promise<Winnow> {
  const { host = 'library', root, tools = [], home, settings, onWarning } = options
  const runtime = createRuntime({ host, home, hostConfig: settings, onWarning })
  const workspace = root !== undefined && runtime.enabled('search') ? await openWorkspace({ root }) : undefined
  const pinsById = new Map<string, Pins>()
  const toolsFor = planTools(runtime, tools, workspace, ({ conversation }) => pinsById.get(conversation!)!)

  function conversation(id: string, pinned?: Pinned): WinnowConversation {
    const pins = (!pinned && pinsById.get(id)) || new Pins(runtime, root, pinned)
    pinsById.set(id, pins)
    // Asked for anew each time, since the runtime only keeps track of the conversations that were used last.
    const current = () => runtime.conversation(id, { remember: true })
    const present = async (result: CallResult<string>): Promise<string> =>
      (await current().revise(result))?.text ?? result.output
    return {
      ...toolsFor(id, present),
      present,
      reminders: () => pins.due(current()),
      rule: (input) => runRuleCommand(runtime, pins, input).text,
      get pinned() {
        return { rules: pins.rules(), state: pins.state() }
      },
      compacted() {
        pins.compacted()
        return current().compacted()
      },
    }
  }

  return { conversation, close: async () => workspace?.close() }
}
