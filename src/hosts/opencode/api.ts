// The part of OpenCode's plugin interface that Winnow uses, as of 1.19.5.

export interface PermissionRule {
  permission: string
  pattern: string
  action: string
}

export interface PluginInput {
  directory: string
  /** The root of the repository, or `/` outside one. */
  worktree: string
  client: {
    app: {
      agents(): Promise<{ data?: { name: string; permission: PermissionRule[] }[] }>
      log(request: { body: { service: string; level: string; message: string } }): Promise<unknown>
    }
    session: { get(request: { path: { id: string } }): Promise<{ data?: { permission?: PermissionRule[] } }> }
  }
}

export interface Part {
  type: string
  tool: string
  callID: string
  /** `time.compacted` is set once the output has been pruned from the context. */
  state: { input: unknown; output?: string; time?: { compacted?: number } }
}

/** The part that ends a request, once its calls have ended too. `input` leaves out what the cache read or wrote. */
export interface StepFinish {
  type: 'step-finish'
  sessionID: string
  tokens?: { input: number; output: number; reasoning: number; cache?: { read: number; write: number } }
}

export interface Event {
  type: string
  properties: { sessionID?: string; part?: StepFinish | { type: 'tool' | 'text' } }
}

export interface Message {
  info: { role: string; sessionID: string; agent: string; tools?: Record<string, boolean> }
  parts: Part[]
}

export interface ToolContext {
  sessionID: string
  abort: AbortSignal
  /** Rejects if the user's rules, or the user, say no. */
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: object }): Promise<void>
}

export interface PluginTool {
  description: string
  /** A JSON Schema for each argument. OpenCode would call them all required. */
  args: Record<string, object>
  execute(
    args: Record<string, unknown>,
    context: ToolContext,
  ): Promise<{ title: string; output: string; metadata?: object }>
}

export interface ToolDefinition {
  description: string
  parameters: unknown
  jsonSchema?: unknown
}

export interface FinishedCall {
  tool: string
  sessionID: string
  callID: string
  args: unknown
}

/** An MCP tool gives `content`, and any other `output`. */
export interface ToolOutput {
  output?: string
  content?: unknown
  metadata?: { exit?: number | null; truncated?: boolean; outputPath?: string }
}
