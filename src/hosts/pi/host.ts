import { createRuntime, type Runtime } from '../../conversation/runtime.js'
import type { Tool, ToolResult } from '../../tools/tool.js'
import type {
  AnyHandler,
  Context,
  ExtensionApi,
  Handlers,
  Message,
  PiPackage,
  ToolDefinition,
  ToolOutput,
} from './api.js'

/** What each part of the extension gets. Pi loads the extension anew for each session. */
export interface PiHost {
  pi: ExtensionApi
  piPackage: PiPackage
  runtime: Runtime
  /** The names of the tools that only exist because of Winnow. */
  ownTools: Set<string>
  /** Like `pi.on`, but a fault becomes one warning that starts with `loss`, and Pi goes on as without the handler. */
  on<E extends keyof Handlers>(event: E, loss: string, handler: Handlers[E]): void
}

/** Print and JSON modes have no interface, and their stdout is for the model's answer. */
export function tellUser(ctx: Context | undefined, text: string, level: 'info' | 'warning' | 'error'): void {
  if (ctx?.hasUI) ctx.ui.notify(text, level)
  else console.error(text)
}

export function createHost(pi: ExtensionApi, piPackage: PiPackage): PiHost {
  let current: Context | undefined
  const runtime = createRuntime({ host: 'pi', onWarning: (line) => tellUser(current, `winnow: ${line}`, 'warning') })
  // Pi's context throws once its session has ended.
  pi.on('session_shutdown', async () => {
    current = undefined
  })
  return {
    pi,
    piPackage,
    runtime,
    ownTools: new Set(),
    on: (event, loss, handler: AnyHandler) =>
      pi.on(event, (payload, ctx) => {
        if (event === 'session_start') current = ctx
        return handler(payload, ctx).catch((error) => void runtime.warn(loss, error))
      }),
  }
}

export function textOf({ content = '' }: Pick<Message, 'content'>): string {
  return typeof content === 'string' ? content : content.map(({ text = '' }) => text).join('')
}

export function toOutput({ text, details }: ToolResult): ToolOutput {
  return { content: [{ type: 'text', text }], details }
}

/**
 * Whether a tool belongs in this conversation. One that has begun keeps the tools that it has, even after a switch or
 * an install, because a change to the list would move the cached prefix.
 */
export function belongs(ctx: Context, name: string, wanted: boolean): boolean {
  const { messages } = ctx.sessionManager.buildSessionProjection()
  if (!messages.some(({ role }) => role === 'system' || role === 'assistant')) return wanted
  const has = (tools: Message['toolsAdded']): boolean => tools?.some((tool) => tool.name === name) ?? false
  return has(messages.findLast(({ toolsAdded, toolsRemoved }) => has(toolsAdded) || has(toolsRemoved))?.toolsAdded)
}

/** Registers one of Winnow's tools for the session that is starting, unless another extension has the name. */
export function addTool({ pi, ownTools }: PiHost, ctx: Context, tool: Tool, wanted: boolean): void {
  const { name, description, inputSchema } = tool
  if (!belongs(ctx, name, wanted) || pi.getAllTools().some((other) => other.name === name)) return
  const execute: ToolDefinition['execute'] = async (_id, args, signal, _onUpdate, { sessionManager }) =>
    toOutput(await tool.run(args, { signal, conversation: sessionManager.getSessionId() }))
  pi.registerTool({ name, label: name, description, parameters: inputSchema, execute })
  ownTools.add(name)
}
