// Copilot CLI lets a hook replace a result's text, that of a failed command too. Its events have no call id and do not
// say what is still in the context, so nothing counts as seen.
import { statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, dirname } from 'node:path'
import { callOf } from '../../conversation/calls.js'
import type { CallResult, Seam } from '../../conversation/types.js'
import { asText, type Client } from './client.js'
import { recallCommand } from './launcher.js'

interface CopilotEvent {
  sessionId?: string
  cwd?: string
  /** Set at the start of a session. No event carries its own name. */
  source?: string
  toolName?: string
  toolArgs?: unknown
  toolResult?: { resultType?: string; textResultForLlm?: unknown }
}

/** Past 20 KiB, Copilot CLI saves a result to a file and shows a preview. */
const MAX_BYTES = 20_000
/** Its last line after a command that has ended. */
const STATUS = /\n?(<[^<>\n]*\bexit code (-?\d+)>)$/
const SAVED = /^Output too large to read at once \(.*?\)\. Saved to: (.*)/
const SAVED_NAME = /^\d+-copilot-tool-output-[\w-]+\.txt$/

/** Only the text names the saved output, and a tool can print any text. */
function wholeOutput(text: string): Pick<CallResult, 'output' | 'shown'> {
  const file = SAVED.exec(text)?.[1]
  if (!file || dirname(file) !== tmpdir() || !SAVED_NAME.test(basename(file))) return { output: text }
  return { output: { file, start: 0, end: statSync(file).size }, shown: text }
}

const seam = (): Seam => ({ recallCommand: recallCommand({ trustPath: true }) })

export const copilot: Client<CopilotEvent> = ({ sessionId: conversation, cwd, source, ...event }) => {
  if (source) return { conversation, cwd, seam, giveRules: (additionalContext) => ({ additionalContext }) }
  const { toolName = '', toolArgs, toolResult } = event
  if (toolResult?.resultType !== 'success') return undefined
  // Some versions give the arguments as JSON text.
  const call = callOf(
    toolName === 'rg' ? 'grep' : toolName,
    typeof toolArgs === 'string' ? JSON.parse(toolArgs) : toolArgs,
  )
  const text = asText(toolResult.textResultForLlm)
  const ending = call.kind === 'shell' ? STATUS.exec(text) : null
  if (call.kind === 'shell' && !ending) return undefined
  const exitCode = ending ? Number(ending[2]) : undefined
  return {
    conversation,
    result: { ...call, ...wholeOutput(text.slice(0, ending?.index)), exitCode, maxBytes: MAX_BYTES },
    seam,
    replaceWith(revision) {
      const textResultForLlm = ending ? `${revision.text.trimEnd()}\n${ending[1]}` : revision.text
      return { modifiedResult: { ...toolResult, textResultForLlm } }
    },
  }
}
