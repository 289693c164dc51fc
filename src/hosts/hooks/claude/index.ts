// Claude Code lets a hook replace the result of a call that succeeded, in the shape in which it was given. Failed
// commands take another way: see `shell.ts`.
import { statSync } from 'node:fs'
import { callOf } from '../../../conversation/calls.js'
import type { CallResult, Revision } from '../../../conversation/types.js'
import { onlyText, withText } from '../../content.js'
import { asText, type Client, type HookEvent, startOf } from '../client.js'
import { powerShellRecallCommand } from '../launcher.js'
import { contextOf } from './context.js'
import { markBackground, recallCommandIn, setUpShell } from './shell.js'

interface Reading extends Partial<CallResult> {
  output: CallResult['output']
  /** The tool's response with the revision in it. */
  update(revision: Revision): unknown
}

/** Past this many characters, Claude Code saves a command's output to a file and shows a preview. */
const MAX_INLINE = 30_000
const PREVIEW_CHARS = 2000
/** The command's own stderr comes merged into stdout. A short `stderr` is a notice of Claude Code's, and stays. */
const MAX_NOTICE_CHARS = 500
/** The same limit for Grep and Glob. */
const MAX_SEARCH_CHARS = 20_000
/** And for an MCP tool. */
const MAX_MCP_CHARS = 50_000

/** Savings count against the preview, so this has its size. */
function preview(text: string, file: string): string {
  const heading = `Output too large. Full output saved to: ${file}\n\nPreview (first 2KB):`
  return `<persisted-output>\n${heading}\n${text.slice(0, PREVIEW_CHARS)}\n...\n</persisted-output>`
}

function wholeOutput(stdout: string, file: string | undefined): Pick<Reading, 'output' | 'shown' | 'cut'> {
  if (!file) return { output: stdout, cut: stdout.length === MAX_INLINE }
  const stat = statSync(file, { throwIfNoEntry: false })
  const shown = preview(stdout, file)
  return stat?.isFile() ? { output: { file, start: 0, end: stat.size }, shown } : { output: stdout, shown, cut: true }
}

function readShell(given: unknown): Reading | undefined {
  // An answer that still names the file is wrapped in a preview again.
  const { persistedOutputPath, persistedOutputSize: _size, ...response } = Object(given)
  if (response.backgroundOutputPath) markBackground(response.backgroundOutputPath)
  if (response.interrupted || response.isImage || response.backgroundTaskId) return undefined
  const [stdout, stderr] = [asText(response.stdout), asText(response.stderr)]
  const notice = stderr.length <= MAX_NOTICE_CHARS ? stderr : ''
  return {
    ...wholeOutput(stdout, persistedOutputPath),
    stderr: notice ? undefined : stderr,
    maxBytes: MAX_INLINE - MAX_NOTICE_CHARS,
    update: ({ text }) => ({ ...response, stdout: text.trimEnd(), stderr: notice, interrupted: false }),
  }
}

/** Claude Code numbers the lines afterwards, from `startLine`. */
function readFile(response: unknown): Reading | undefined {
  const { type, file } = Object(response)
  // The notice about a read that was capped is worked out from the lines that it has.
  if (type !== 'text' || file.truncatedByTokenCap) return undefined
  return {
    output: asText(file.content),
    firstLine: file.startLine,
    update: ({ text, firstLine = file.startLine }) => ({
      ...Object(response),
      file: { ...file, content: text, startLine: firstLine, numLines: text.split('\n').length },
    }),
  }
}

function readSearch(given: unknown): Reading | undefined {
  const response = Object(given)
  const isList = response.mode !== 'content' && response.mode !== 'count'
  const output = isList ? response.filenames.join('\n') : asText(response.content)
  if (output.length > MAX_SEARCH_CHARS) return undefined
  const fields = (text: string): object => (isList ? { filenames: text.split('\n') } : { content: text })
  return { output, update: ({ text }) => ({ ...response, ...fields(text.trimEnd()) }) }
}

function readMcp(content: unknown): Reading | undefined {
  const output = onlyText(content)
  if (output === undefined) return undefined
  const shown = output.length > MAX_MCP_CHARS ? preview(output, '') : undefined
  return { output, shown, maxBytes: MAX_MCP_CHARS, update: ({ text }) => withText(content, text) }
}

const READERS: [tool: RegExp, read: (response: unknown) => Reading | undefined][] = [
  [/^(?:Bash|PowerShell)$/, readShell],
  [/^Read$/, readFile],
  [/^(?:Grep|Glob)$/, readSearch],
  [/^mcp__/, readMcp],
]

export const claude: Client<HookEvent> = (event) => {
  const { hook_event_name: hookEventName, session_id: conversation, tool_name: tool = '' } = event
  const recallCommand = (): string =>
    tool === 'PowerShell' ? powerShellRecallCommand() : recallCommandIn(conversation)
  const start = startOf(event, () => ({ recallCommand: recallCommand() }))
  if (start) return { ...start, setUp: setUpShell }
  const read = hookEventName === 'PostToolUse' ? READERS.find(([name]) => name.test(tool))?.[1] : undefined
  const reading = read?.(event.tool_response)
  if (!reading) return undefined
  const { update, ...result } = reading
  return {
    conversation,
    result: { ...callOf(tool, event.tool_input), callId: event.tool_use_id, ...result },
    seam: () => ({ ...contextOf(event), recallCommand: recallCommand() }),
    replaceWith: (revision) => ({
      hookSpecificOutput: { hookEventName, updatedToolOutput: update(revision), additionalContext: revision.note },
    }),
  }
}
