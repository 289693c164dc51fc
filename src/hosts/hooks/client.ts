// What the clients' hooks have in common. Each client turns its own event into a `Step`, and does nothing else.
import type { CallResult, Revision, Seam } from '../../conversation/types.js'

export type ClientName = 'claude' | 'codex' | 'copilot' | 'gemini' | 'cursor'

/** The client's word that a conversation begins, or begins again after a compaction. */
export interface Start {
  conversation: string | undefined
  cwd: string | undefined
  /** Prepares the client's shell, before anything else is done. */
  setUp?(): void
  seam(): Seam
  /** The answer that gives the model these rules. */
  giveRules(text: string): object
}

/** A tool's result that has yet to reach the model. */
export interface Finish {
  conversation: string | undefined
  result: CallResult
  /** Only called if the result is worth the work. */
  seam(): Seam
  /** The answer that puts the revision in the result's place. */
  replaceWith(revision: Revision): object | undefined
}

export type Step = Start | Finish

/** Undefined for an event that Winnow has nothing to say about. It may throw for one that is malformed. */
export type Client<Event = never> = (event: Event) => Step | undefined

/** The fields of Claude Code's events, which Codex and Gemini CLI have taken over. */
export interface HookEvent {
  hook_event_name?: unknown
  session_id?: string
  agent_id?: string
  transcript_path?: string | null
  cwd?: string
  tool_name?: string
  tool_use_id?: string
  tool_input?: unknown
  tool_response?: unknown
}

/** Undefined unless the event starts a conversation or a subagent. */
export function startOf(event: HookEvent, seam: () => Seam): Start | undefined {
  const { hook_event_name: hookEventName, session_id: conversation, cwd } = event
  if (hookEventName !== 'SessionStart' && hookEventName !== 'SubagentStart') return undefined
  const giveRules = (additionalContext: string): object => ({
    hookSpecificOutput: { hookEventName, additionalContext },
  })
  return { conversation, cwd, seam, giveRules }
}

export const asText = (value: unknown): string => (typeof value === 'string' ? value : '')
