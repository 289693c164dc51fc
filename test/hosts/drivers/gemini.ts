// Gemini CLI's part, played against the built hook. `scripts/check-clients.ts` runs the real one.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../../support/files.js'
import { because, hooksOf, shell } from './common.js'

export const maxBytes = 40_000
export const failure = /\nExit Code: 3\n/
export const exceptions = {
  ...because('It masks old results without notice.', 'repeat'),
  ...because('Only results of the shell are changed, and the shell can recall.', 'noRecall'),
  ...because('No hook can add a message after a compaction.', 'pinsAfterCompaction'),
  ...because('A hook adds no tool.', 'tools', 'toolsAfterResume'),
}

const cut = (text) => (text.length > maxBytes ? `${text.slice(0, 8000)}\n...\n${text.slice(-32_000)}` : text)

export async function start(options) {
  const transcript_path = join(tempDir(), '.gemini/tmp/project/chats/session.jsonl')
  const session = { session_id: 's1', cwd: options.cwd, transcript_path }
  const { send, recall } = await hooksOf('gemini', options)
  const context = [(await send({ ...session, hook_event_name: 'SessionStart' }))?.hookSpecificOutput.additionalContext]
  async function run(command) {
    const { output, exitCode } = await shell(command, options.cwd)
    const status = `${exitCode ? `\nExit Code: ${exitCode}` : ''}\nProcess Group PGID: 7`
    const llmContent = `<untrusted_context>\nOutput: ${output}${status}\n</untrusted_context>`
    const call = { tool_name: 'run_shell_command', tool_input: { command }, tool_response: { llmContent } }
    const answer = await send({ ...session, hook_event_name: 'AfterTool', ...call })
    const file = answer?.hookSpecificOutput.tailToolCallRequest.args.file_path
    context.push(file ? readFileSync(file, 'utf8') : cut(llmContent))
    return context.at(-1)
  }
  // `echo` keeps the first line of the file apart from "Output:".
  return { run, read: (file) => run(`echo; cat ${file}`), recall, context: () => context.join('\n'), end() {} }
}
