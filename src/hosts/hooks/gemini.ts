// Gemini CLI lets no hook replace a result, but one may name a further tool call whose result takes its place. So the
// shorter text goes into a file, for `read_file`. It masks old results without notice, so nothing counts as seen.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { PREFIX } from '../../base/marks.js'
import { callOf } from '../../conversation/calls.js'
import type { Revision, Seam } from '../../conversation/types.js'
import { asText, type Client, type HookEvent, startOf } from './client.js'
import { recallCommand } from './launcher.js'

/** The mark by which the model knows that it must take no orders from the text. */
const CLOSING_TAG = '</untrusted_context>'
const RESULT = /^(<untrusted_context[^>\n]*>\nOutput: )([\s\S]*)\n<\/untrusted_context>$/
const STATUS = /(?:\nExit Code: (-?\d+))?(?:\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+$/
/** Of a longer result, Gemini CLI shows the first fifth of this many characters and the rest from the end. */
const MAX_CHARS = 40_000
/** `read_file` cuts at this many lines, and a line at this many characters. */
const READ_LIMIT = 2000

function textsIn(folder: string): string[] {
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => /\.(?:toml|md)$/.test(name)) : []
  return files.map((name) => readFileSync(join(folder, name), 'utf8'))
}

/** Whether a `.gemini` folder may keep `read_file` from some agent. The call would fail, and the output be lost. */
function mayRestrictReading(folder: string): boolean {
  const file = join(folder, 'settings.json')
  const settings = existsSync(file) ? readFileSync(file, 'utf8') : ''
  return (
    /read_file|ReadFile|"core(?:Tools)?"/.test(settings) ||
    textsIn(join(folder, 'policies')).some(
      (policy) => /deny|ask_user/.test(policy) && /read_file|["']\*["']/.test(policy),
    ) ||
    textsIn(join(folder, 'agents')).some((agent) => agent.includes('run_shell_command') && !agent.includes('read_file'))
  )
}

function shownOf(output: string): string | undefined {
  const head = MAX_CHARS / 5
  return output.length > MAX_CHARS ? `${output.slice(0, head)}\n...\n${output.slice(head - MAX_CHARS)}` : undefined
}

const seam = (): Seam => ({ recallCommand: recallCommand({ trustPath: true }) })

export const gemini: Client<HookEvent> = (event) => {
  const { hook_event_name: hookEventName, session_id: conversation, tool_name: tool, cwd = process.cwd() } = event
  if (hookEventName !== 'AfterTool') return startOf(event, seam)
  const { llmContent, error } = Object(event.tool_response)
  const [, opening, body] = RESULT.exec(asText(llmContent)) ?? []
  // The project's temporary folder, which `read_file` may read. Inside the project, ignore files would apply to it.
  const temporary = /^(.*)[\\/]chats[\\/]/.exec(event.transcript_path ?? '')?.[1]
  if (tool !== 'run_shell_command' || error || !body || !temporary || temporary.startsWith(cwd + sep)) return undefined
  const status = STATUS.exec(body)
  const output = body.slice(0, status?.index)
  const file = join(temporary, 'tool-outputs', `session-${conversation}`, `winnow_${Date.now()}_${process.pid}.txt`)

  function deliver({ text, id }: Revision): boolean {
    const lines = text.trimEnd().replaceAll(CLOSING_TAG, '&lt;/untrusted_context&gt;').split('\n')
    // Winnow's own last line goes outside the mark, or the model would be told not to follow it.
    const isOwn = id && lines.at(-1)!.startsWith(PREFIX) && lines.at(-1)!.endsWith(id)
    const own = isOwn ? `\n${lines.pop()}` : ''
    const whole = `${opening}${lines.join('\n')}${status?.[0] ?? ''}\n${CLOSING_TAG}${own}`
    if (whole.split('\n').some((line, at) => at >= READ_LIMIT || line.length > READ_LIMIT)) return false
    if ([dirname(dirname(temporary!)), join(cwd, '.gemini')].some(mayRestrictReading)) return false
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    writeFileSync(file, whole, { mode: 0o600 })
    return true
  }

  const exitCode = status ? Number(status[1] ?? 0) : undefined
  const tailToolCallRequest = { name: 'read_file', args: { file_path: file } }
  return {
    conversation,
    result: {
      ...callOf(tool, event.tool_input),
      output,
      exitCode,
      shown: shownOf(output),
      maxBytes: MAX_CHARS,
      deliver,
    },
    seam,
    replaceWith: () => ({ hookSpecificOutput: { hookEventName, tailToolCallRequest } }),
  }
}
