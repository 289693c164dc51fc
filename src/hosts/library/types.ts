// The public types of `createWinnow`. They stand apart so that their declarations reach no bundled library.
import type { CallResult } from '../../conversation/types.js'
import type { Rule } from '../../memory/rules.js'
import type { TaskState } from '../../memory/state.js'
import type { ToolDefinition } from '../../tools/search-tools.js'
import type { InputSchema, ToolCall, ToolResult } from '../../tools/tool.js'

/** One of your agent's own tools. Its name tells what it is: `bash` is a shell, `read` a read, and so on. */
export interface AgentTool {
  name: string
  description: string
  inputSchema: InputSchema
  execute(args: Record<string, unknown>, call: ToolCall): AgentResult | Promise<AgentResult>
}

type AgentResult = string | (ToolResult & { exitCode?: number | null })

export interface Pinned {
  rules: readonly Rule[]
  state: TaskState
}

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
