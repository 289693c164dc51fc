// Winnow for an agent of your own. The caller vouches that the model can reach recall, and that every text that
// `present` returned stays in the context until `compacted()`.
import { createRuntime, type Runtime } from '../conversation/runtime.js'
import type { CallResult } from '../conversation/types.js'
import { recallTool } from '../tools/recall.js'
import type { ToolDefinition } from '../tools/search-tools.js'
import type { Tool } from '../tools/tool.js'

export interface WinnowOptions {
  /** The name under which `winnow stats` lists your agent. */
  host?: string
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
  /** What to show the model for a tool's result. Never rejects: on any fault it gives `output` back. */
  present(result: CallResult<string>): Promise<string>
  /** Says that what was shown before has left the context. */
  compacted(): Promise<void>
}

export interface Winnow {
  /** The conversation with this id. A subagent has a context of its own, so it needs an id of its own. */
  conversation(id: string): WinnowConversation
  close(): Promise<void>
}

function openConversation(runtime: Runtime, id: string): WinnowConversation {
  const conversation = () => runtime.conversation(id, { remember: true })
  const bind = ({ run, ...tool }: Tool): ToolDefinition => ({
    ...tool,
    execute: (args, call) => run(args ?? {}, { ...call, conversation: id }),
  })
  return {
    tools: [recallTool(runtime)].map(bind),
    present: async (result) => (await conversation().revise(result))?.text ?? result.output,
    compacted: () => conversation().compacted(),
  }
}

export async function createWinnow(options: WinnowOptions = {}): Promise<Winnow> {
  const { host = 'library', home, settings, onWarning } = options
  const runtime = createRuntime({ host, home, hostConfig: settings, onWarning })
  return { conversation: (id) => openConversation(runtime, id), close: async () => {} }
}
