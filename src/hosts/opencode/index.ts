// Winnow as an OpenCode plugin. It runs inside OpenCode, under Bun. OpenCode calls every export, so there is only one.
import { basename, dirname } from 'node:path'
import { packageFile } from '../../base/package.js'
import { markCalled } from '../../conversation/last-call.js'
import { createRuntime, type Runtime } from '../../conversation/runtime.js'
import { projectRulesText } from '../../memory/project-rules.js'
import { createWorkspaceRegistry, type WorkspaceRegistry } from '../../search/index.js'
import { recallTool } from '../../tools/recall.js'
import type {
  Event,
  FinishedCall,
  Message,
  PluginInput,
  PluginTool,
  StepFinish,
  ToolDefinition,
  ToolOutput,
} from './api.js'
import { reviseResult } from './results.js'
import { searchTools } from './search.js'

/** A plugin cannot call the tool that it replaces, so the engine has to show that it works before it takes over. */
async function canSearch(runtime: Runtime, workspaces: WorkspaceRegistry): Promise<boolean> {
  const query = { pattern: 'agent-\\w+', path: basename(packageFile()) }
  try {
    return (await workspaces.use(dirname(packageFile()), (workspace) => workspace.grep(query))).total > 0
  } catch (error) {
    runtime.warn("search is left to OpenCode's own tools", error)
    return false
  }
}

function countRequest(runtime: Runtime, { sessionID, tokens }: StepFinish): void {
  if (!tokens) return
  const { input, output, reasoning, cache: { read = 0, write = 0 } = {} } = tokens
  const usage = { uncached: input + write, cached: read, output: output + reasoning, late: true }
  runtime.conversation(sessionID).count.request(usage, [])
}

export async function winnow(input: PluginInput): Promise<object> {
  // Anything on stderr would be drawn over OpenCode's interface.
  const onWarning = (message: string): void =>
    void input.client.app.log({ body: { service: 'winnow', level: 'warn', message } }).catch(() => {})
  const runtime = createRuntime({ host: 'opencode', onWarning })
  // The folder that a call names is its root, so there is no one tree to index.
  const workspaces = createWorkspaceRegistry({ options: () => ({ index: false, allowOutsideRoot: true }) })
  const { inputSchema, ...recall } = recallTool(runtime)

  const tools: Record<string, PluginTool> =
    runtime.enabled('search') && (await canSearch(runtime, workspaces)) ? searchTools(runtime, input, workspaces) : {}
  if (runtime.needsRecall()) {
    tools.recall = {
      description: recall.description,
      args: inputSchema.properties,
      async execute(args, { ask, sessionID }) {
        await ask({ permission: 'recall', patterns: ['*'], always: ['*'], metadata: {} })
        return { title: String(args.id), output: (await recall.run(args, { conversation: sessionID })).text }
      },
    }
  }

  /** For each conversation that is running, the messages of its last request. */
  const contexts = new Map<string, Message[]>()
  /** Fixed until the next compaction, because they are part of the system prompt. */
  const rules = new Map<string, Promise<string | undefined>>()
  const builtIn = new Map<string, ToolDefinition>()

  async function begin(id: string): Promise<string | undefined> {
    const conversation = runtime.conversation(id)
    await conversation.keepAlive()
    if (tools.recall) conversation.count.schemas([{ ...recall, parameters: inputSchema }])
    const text = projectRulesText(runtime.home, input.directory)
    return text && conversation.rulesWithin(text, Infinity)
  }

  return {
    tool: tools,

    /** OpenCode lists its own tool first. The one that replaces it takes its definition, so the model sees no change. */
    async 'tool.definition'({ toolID }: { toolID: string }, definition: ToolDefinition) {
      if (!Object.hasOwn(tools, toolID)) return
      if (definition.description !== tools[toolID]!.description) builtIn.set(toolID, { ...definition })
      else Object.assign(definition, toolID === 'recall' ? { jsonSchema: inputSchema } : builtIn.get(toolID))
    },

    async 'experimental.chat.messages.transform'(_: unknown, { messages }: { messages: Message[] }) {
      markCalled(runtime.home, runtime.host)
      if (messages[0]) contexts.set(messages[0].info.sessionID, messages)
    },

    async 'experimental.chat.system.transform'(
      { sessionID: id }: { sessionID?: string },
      output: { system: string[] },
    ) {
      if (!id) return
      const warn = (error: unknown): undefined => void runtime.warn('the rules could not be given', error)
      if (!rules.has(id)) rules.set(id, begin(id).catch(warn))
      const text = await rules.get(id)
      // Some providers refuse a second system message.
      if (text) output.system.push([output.system.pop(), text].filter(Boolean).join('\n\n'))
    },

    async 'tool.execute.after'(call: FinishedCall, result: ToolOutput | undefined) {
      if (!result || !tools.recall) return
      await reviseResult(runtime, input, call, result, contexts.get(call.sessionID) ?? []).catch((error) =>
        runtime.warn('output was left whole', error),
      )
    },

    async event({ event }: { event: Event }) {
      const part = event.type === 'message.part.updated' ? event.properties.part : undefined
      // A fork announces the parts that it copies, but is not running yet.
      if (part?.type === 'step-finish' && contexts.has(part.sessionID)) countRequest(runtime, part)
      if (event.type === 'session.idle') contexts.delete(event.properties.sessionID!)
      if (event.type === 'session.compacted') rules.delete(event.properties.sessionID!)
    },

    dispose: () => workspaces.close(),
  }
}
