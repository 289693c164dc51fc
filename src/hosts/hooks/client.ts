import type { CallResult } from '../../conversation/types.js'

export type ClientName = 'claude' | 'codex'

/** The fields that Winnow reads. Both clients use these names. */
export interface HookEvent {
  hook_event_name?: unknown
  session_id?: string
  transcript_path?: string | null
  cwd?: string
  tool_name?: unknown
  tool_use_id?: string
  tool_input?: { command?: unknown }
  tool_response?: unknown
}

/** A shell result in the conversation's terms. */
export interface Reading extends Pick<CallResult, 'exitCode' | 'output' | 'stderr' | 'shown' | 'cut'> {
  /** The size past which the client cuts a replacement. */
  maxBytes: number
  /** The answer that puts `text` in the result's place. */
  replaceWith(text: string): object
}

/** What differs between the clients. */
export interface Client {
  /** The text of a shell result. Cheap, since for most results its size settles the matter. */
  textOf(response: unknown): string
  /** Undefined if the result must stay as it is. */
  read(event: HookEvent): Reading | undefined
}
