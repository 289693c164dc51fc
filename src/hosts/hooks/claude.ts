// Claude Code calls PostToolUse only for a command that it counts as a success, and lets no hook change a failure.
import { statSync } from 'node:fs'
import type { Client, Reading } from './client.js'

interface BashResponse {
  stdout?: unknown
  stderr?: unknown
  interrupted?: boolean
  isImage?: boolean
  backgroundTaskId?: string
  persistedOutputPath?: string
  persistedOutputSize?: number
}

/** Past this many characters, Claude Code saves the output to a file and shows a preview. */
const MAX_INLINE = 30_000
const PREVIEW_CHARS = 2000
/** The command's own stderr comes merged into stdout. A short `stderr` is a notice of Claude Code's, and stays. */
const MAX_NOTICE_CHARS = 500

const asText = (value: unknown): string => (typeof value === 'string' ? value : '')

/** Savings count against the preview, so this has its size. */
function preview(stdout: string, file: string): string {
  const heading = `Output too large. Full output saved to: ${file}\n\nPreview (first 2KB):`
  return `<persisted-output>\n${heading}\n${stdout.slice(0, PREVIEW_CHARS)}\n...\n</persisted-output>`
}

function wholeOutput(stdout: string, file: string | undefined): Pick<Reading, 'output' | 'shown' | 'cut'> {
  if (!file) return { output: stdout, cut: stdout.length === MAX_INLINE }
  const stat = statSync(file, { throwIfNoEntry: false })
  const shown = preview(stdout, file)
  return stat?.isFile() ? { output: { file, start: 0, end: stat.size }, shown } : { output: stdout, shown, cut: true }
}

export const claude: Client = {
  textOf(response) {
    const { stdout, stderr }: BashResponse = Object(response)
    return asText(stdout) + asText(stderr)
  },

  read({ tool_response }) {
    // An answer that still names the file is wrapped in a preview again.
    const { persistedOutputPath, persistedOutputSize: _size, ...response }: BashResponse = Object(tool_response)
    if (response.interrupted || response.isImage || response.backgroundTaskId) return undefined
    const [stdout, stderr] = [asText(response.stdout), asText(response.stderr)]
    const notice = stderr.length <= MAX_NOTICE_CHARS ? stderr : ''
    return {
      ...wholeOutput(stdout, persistedOutputPath),
      stderr: notice ? undefined : stderr,
      maxBytes: MAX_INLINE - MAX_NOTICE_CHARS,
      replaceWith: (text) => ({
        hookSpecificOutput: {
          hookEventName: 'PostToolUse',
          updatedToolOutput: { ...response, stdout: text, stderr: notice, interrupted: false },
        },
      }),
    }
  },
}
