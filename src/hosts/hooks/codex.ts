// Codex gives the hook the output alone, already cut, and a replacement takes the exit code's line with it. The
// session's transcript has the exit code and up to 64 KiB of the output. Its format is no contract, so it may be absent.
import { PREFIX } from '../../base/marks.js'
import { lastLineWith } from '../../base/tail.js'
import type { Client, HookEvent } from './client.js'

/** Codex cuts a hook's text at 2,500 tokens of four bytes. The rest is for the exit code's line. */
const MAX_BYTES = 9900
/** Room for the records of a few commands that ran side by side. */
const TRANSCRIPT_REACH_BYTES = 512 * 1024
const CUT = /…\d+ (?:chars|tokens) truncated…|\.\.\. command output truncated for persistence \.\.\./

interface Execution {
  exitCode?: number
  output?: string
}

function recordedExecution({ transcript_path, tool_use_id }: HookEvent): Execution {
  if (!transcript_path || !tool_use_id) return {}
  const needles = ['"type":"CommandExecution"', `"id":${JSON.stringify(tool_use_id)}`]
  try {
    const { item } = JSON.parse(lastLineWith(transcript_path, needles, TRANSCRIPT_REACH_BYTES) ?? '').payload
    return {
      exitCode: Number.isInteger(item.exit_code) ? item.exit_code : undefined,
      output: typeof item.aggregated_output === 'string' ? item.aggregated_output : undefined,
    }
  } catch {
    return {} // Not written yet, or in another format. The answer says that the exit code is unknown.
  }
}

export const codex: Client = {
  textOf: (response) => (typeof response === 'string' ? response : ''),

  read(event) {
    const shown = codex.textOf(event.tool_response)
    const { exitCode, output: recorded = '' } = recordedExecution(event)
    const output = CUT.test(shown) && recorded.length > shown.length ? recorded : shown
    const status =
      exitCode === undefined ? `${PREFIX} Codex did not report the exit code` : `Process exited with code ${exitCode}`
    return {
      exitCode,
      output,
      shown: output === shown ? undefined : shown,
      cut: CUT.test(output),
      maxBytes: MAX_BYTES,
      // The turn goes on. `decision: "block"` would do the same, but tell the user that the command was blocked.
      replaceWith: (text) => ({ continue: false, stopReason: `${status}\n${text}` }),
    }
  },
}
