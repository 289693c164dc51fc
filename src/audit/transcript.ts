// What every host's transcript is read into: threads of steps.

export const HOST_NAMES = {
  claude: 'Claude Code',
  codex: 'Codex',
  dsh: 'DeepSeek Harness',
  pi: 'Pi',
  opencode: 'OpenCode',
  gemini: 'Gemini CLI',
} as const

export type Host = keyof typeof HOST_NAMES

/** The provider's own counts for one request. */
export interface Usage {
  /** All of the input, cache reads and writes included. */
  input: number
  cached: number
  written: number
  /** The part of `written` that went to a cache that lasts an hour. */
  writtenForHour: number
  /** Reasoning included. */
  output: number
}

/** One model request. A format may fill in `key` and `usage` later, until its file ends. */
export interface Request {
  type: 'request'
  /** The same for every copy of this request, in any file of its host. */
  key: string
  /** Milliseconds since 1970, or NaN. */
  at: number
  model: string
  usage?: Usage | undefined
  /** Set if it does not continue the thread, as with a request for a summary. */
  aside?: boolean
  /** Set if it was made in another conversation than the thread's, as the lines that a fork copies were. */
  conversation?: string | undefined
}

/** `prompt` is the host's standing instructions, and `system` whatever else the host adds. */
export interface Message {
  type: 'message'
  role: 'user' | 'assistant' | 'thinking' | 'system' | 'prompt'
  text: string
}

export interface Call {
  tool: string
  args: Record<string, unknown>
  /** Set for a shell. */
  command?: string | undefined
  /** Set for an MCP tool whose name does not have the form `mcp__SERVER__TOOL`. */
  server?: string | undefined
}

/** A call of the request before it, with the result that the model saw. */
export interface Result extends Call {
  type: 'result'
  text: string
  /** The host's wrapper around a shell's output. */
  frame?: string | undefined
  exitCode?: number | undefined
  error?: boolean | undefined
}

export interface Offered {
  name: string
  /** What each request holds of it: its schema, or only its name if the host defers it. */
  text: string
}

export type Step =
  | Request
  | Message
  | Result
  /** What came before has left the context. */
  | { type: 'compaction' }
  /** The tools that requests carry from here on. */
  | { type: 'tools'; tools: Offered[] }
  /** A tool was called. It may have no result of its own, as when a script calls it. */
  | { type: 'use'; tool: string }

/** One context window's history: a conversation, or a subagent in it. A format may fill it in until its file ends. */
export interface Thread {
  /** The host's id for the conversation. A subagent has its parent's. */
  conversation: string
  /** The folder that the agent worked in. */
  project?: string | undefined
  subagent?: boolean
  /** Set if it continues a history that its file does not hold. */
  continues?: boolean
}

export type Emit = (step: Step) => void

/** Starts a thread, and gives the function that takes its steps in order. */
export type OpenThread = (thread: Thread) => Emit

/** Parsed JSON from another program. A format reads it optimistically, and a line that makes it throw counts as damaged. */
// biome-ignore lint/suspicious/noExplicitAny: see above
export type Json = any

export interface Format {
  host: Host
  /** Whether only this host writes such a line. */
  claims(line: Json): boolean
  /** Starts on one file, and gives the function that takes its lines in order. */
  read(open: OpenThread, path: string): (line: Json) => void
}
