import type { Workspace } from '../search/types.js'

/** A JSON Schema for a tool's arguments. */
export interface InputSchema {
  type: 'object'
  properties: Record<string, Record<string, unknown>>
  required?: string[]
}

export interface ToolCall {
  signal?: AbortSignal
  /** The host's id for the conversation, where it has one. */
  conversation?: string
}

export interface ToolResult {
  text: string
  /** Data for the host's interface. The model does not see it. */
  details?: Record<string, unknown>
}

/** A model-facing tool, written once for all hosts. */
export interface Tool {
  name: string
  description: string
  inputSchema: InputSchema
  /** `args` come from the model, unchecked. A failure rejects with a message that tells the model what to do next. */
  run(args: Record<string, unknown>, call: ToolCall): Promise<ToolResult>
}

/** A function is asked at each call, so it can open a workspace on first need or follow a working folder. */
export type WorkspaceSource = Workspace | ((call: ToolCall) => Workspace | Promise<Workspace>)
