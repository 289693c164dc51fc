// Codex gives the hook a command's output alone, already cut, and a replacement takes the exit code's line with it. The
// transcript has the exit code, up to 64 KiB of the output, and the context. Its format is no contract, so it may be absent.
import { PREFIX } from '../../base/marks.js'
import { lastLineWith } from '../../base/tail.js'
import { callOf } from '../../conversation/calls.js'
import type { HistoryItem } from '../../conversation/types.js'
import { asText, type Client, type HookEvent, startOf } from './client.js'
import { recallCommand } from './launcher.js'
import { linesFromEnd } from './transcript.js'

/** Codex cuts a hook's text at 2,500 tokens of four bytes. The rest is for the exit code's line. */
const MAX_BYTES = 9900
/** It cuts a result at 10,000 tokens, and may do so after it has written the transcript. */
const MAX_RESULT_CHARS = 40_000
/** Room for the records of a few commands that ran side by side. */
const EXECUTION_REACH_BYTES = 512 * 1024
const CUT = /…\d+ (?:chars|tokens) truncated…|\.\.\. command output truncated for persistence \.\.\./
/** What Codex or Winnow puts in front of the output. */
const HEADING = /^(?:Chunk ID: [\s\S]*?\nOutput:|Process exited with code -?\d+|\[winnow\] Codex did not .*)\n/
/** The id of a call that the model's script made. The script gets the output whatever a hook answers. */
const FROM_SCRIPT = 'exec-'

function recordedExecution({ transcript_path, tool_use_id }: HookEvent): { exitCode?: number; output?: string } {
  const needles = ['"type":"CommandExecution"', `"id":${JSON.stringify(tool_use_id)}`]
  try {
    const { item } = JSON.parse(lastLineWith(transcript_path!, needles, EXECUTION_REACH_BYTES) ?? '').payload
    const exitCode = Number.isInteger(item.exit_code) ? item.exit_code : undefined
    return { exitCode, output: asText(item.aggregated_output) }
  } catch {
    return {} // Not written yet, or in another format. The answer says that the exit code is unknown.
  }
}

function itemOf({ type, call_id: callId, name, arguments: args, output }: Record<string, string>): HistoryItem {
  if (type === 'function_call' && name === 'exec_command') {
    return { callId: callId!, tool: 'Bash', args: () => ({ command: JSON.parse(args!).cmd }) }
  }
  if (type === 'function_call') return { callId: callId!, tool: name!, args: () => args }
  const text = asText(output).replace(HEADING, '')
  return { callId: callId!, text, cutByHost: () => CUT.test(text) || text.length > MAX_RESULT_CHARS }
}

/** The direct calls since the last compaction or rollback. */
function historyOf({ transcript_path, tool_use_id }: HookEvent): HistoryItem[] {
  const items: HistoryItem[] = []
  try {
    for (const { head, parse } of linesFromEnd(transcript_path!)) {
      if (/"type":"(?:compacted|thread_rolled_back|\w*compaction)"/.test(head)) break
      if (head.includes('"payload":{"type":"function_call')) {
        items.push(itemOf(parse<{ payload: Record<string, string> }>().payload))
      }
    }
  } catch {
    return [] // There is no transcript, or it is damaged.
  }
  // A transcript that lacks this very call is another agent's, or is behind.
  return items.some(({ callId }) => callId === tool_use_id) ? items.reverse() : []
}

export const codex: Client<HookEvent> = (event) => {
  const { hook_event_name: name, tool_name: tool, tool_use_id: callId } = event
  if (name !== 'PostToolUse') return startOf(event, () => ({ recallCommand: recallCommand() }))
  if (tool !== 'Bash' || callId?.startsWith(FROM_SCRIPT)) return undefined
  const shown = asText(event.tool_response)
  const { exitCode, output: recorded = '' } = recordedExecution(event)
  const output = CUT.test(shown) && recorded.length > shown.length ? recorded : shown
  const status =
    exitCode === undefined ? `${PREFIX} Codex did not report the exit code` : `Process exited with code ${exitCode}`
  const sizes = { shown: output === shown ? undefined : shown, cut: CUT.test(output) }
  // Codex by itself shows four times as much as a hook may say.
  const limit = { maxBytes: MAX_BYTES, showsMore: true }
  return {
    conversation: event.session_id,
    result: { ...callOf(tool, event.tool_input), callId, exitCode, output, ...sizes, ...limit },
    seam: () => ({ recallCommand: recallCommand(), history: () => historyOf(event) }),
    // The turn goes on. `decision: "block"` would do the same, but tell the user that the command was blocked.
    replaceWith: ({ text }) => ({ continue: false, stopReason: `${status}\n${text.trimEnd()}` }),
  }
}
