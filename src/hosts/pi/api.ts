// The part of Pi's extension API that Winnow uses, as of Pi 1.10. Pi is too large to install for its types alone, so
// the tests, which run the real Pi, are what checks these.

export interface Block {
  type: string
  text?: string
  /** Of a tool call. */
  id?: string
  name?: string
  arguments?: Record<string, unknown>
}

export interface Message {
  role: string
  timestamp: number
  content?: string | Block[]
  /** Of a tool result. */
  toolCallId?: string
  /** Of a system message. */
  toolsAdded?: { name: string }[]
  toolsRemoved?: { name: string }[]
  /** Of an assistant message. */
  usage?: { input: number; output: number; cacheRead: number; cacheWrite: number }
  /** Of an extension's message. */
  customType?: string
  display?: boolean
}

export interface Context {
  cwd: string
  hasUI: boolean
  signal: AbortSignal | undefined
  ui: {
    notify(text: string, level: 'info' | 'warning' | 'error'): void
    setStatus(key: string, text: string | undefined): void
  }
  sessionManager: {
    getSessionId(): string
    getHeader(): { parentSession?: string } | null
    /** From the first entry to the current one, compacted ones included. */
    getBranch(): { type: string; customType?: string; data?: unknown }[]
    /** The history that the next request will carry. */
    buildSessionProjection(): { messages: Message[] }
  }
}

export interface ToolOutput {
  content: Block[]
  details?: unknown
  structuredContent?: unknown
}

export interface ToolDefinition {
  name: string
  label: string
  description: string
  parameters: unknown
  defaultActive?: boolean
  prepareArguments?(args: unknown): unknown
  execute(
    id: string,
    args: Record<string, unknown>,
    signal: AbortSignal | undefined,
    onUpdate: unknown,
    ctx: Context,
  ): Promise<ToolOutput>
}

export interface ToolInfo extends Pick<ToolDefinition, 'name' | 'description' | 'parameters'> {
  exposure?: string
  sourceInfo: { source: string }
}

export interface ToolResultEvent extends ToolOutput {
  toolName: string
  /** Set if a script made the call, and not the model. */
  parentToolCallId?: string
  input: Record<string, unknown>
  isError: boolean
}

/** Each event, as the handler that it takes. */
export interface Handlers {
  session_start(event: object, ctx: Context): Promise<void>
  session_shutdown(event: object, ctx: Context): Promise<void>
  agent_start(event: object, ctx: Context): Promise<void>
  turn_end(event: { message: Message }, ctx: Context): Promise<void>
  context_with_system(event: { messages: Message[] }, ctx: Context): Promise<{ messages: Message[] }>
  tool_result(event: ToolResultEvent, ctx: Context): Promise<ToolOutput | undefined>
}

/** A handler of any event. Pi ignores an answer of undefined. */
export type AnyHandler = (event: never, ctx: Context) => Promise<unknown>

export interface ExtensionApi {
  on(event: keyof Handlers, handler: AnyHandler): void
  registerTool(definition: ToolDefinition): void
  registerCommand(
    name: string,
    command: { description: string; handler(input: string, ctx: Context): Promise<void> },
  ): void
  appendEntry(type: string, data: unknown): void
  getActiveTools(): string[]
  setActiveTools(names: string[]): void
  getAllTools(): ToolInfo[]
}

/** What Winnow takes from Pi's own package. */
export interface PiPackage {
  VERSION: string
  createGrepToolDefinition(cwd: string): ToolDefinition
  createFindToolDefinition(cwd: string): ToolDefinition
  createLsToolDefinition(cwd: string): ToolDefinition
}
