// Codex's part, played against the built hook. `scripts/check-clients.ts` runs the real one.
import { appendFileSync } from 'node:fs'
import { transcript } from '../../support/hooks.js'
import { because, hooksOf, shell } from './common.js'

/** For a hook's text. Its own results may be four times as long. */
export const maxBytes = 10_000
export const failure = /^Process exited with code 3$/m
export const exceptions = {
  ...because('Only results of the shell are changed, and the shell can recall.', 'noRecall'),
  ...because('A hook adds no tool.', 'tools', 'toolsAfterResume'),
}

const cut = (text) =>
  text.length > 40_000
    ? `${text.slice(0, 20_000)}…${text.length - 40_000} chars truncated…${text.slice(-20_000)}`
    : text

export async function start(options) {
  const session = { session_id: 's1', cwd: options.cwd, transcript_path: transcript([]) }
  const record = (type, payload?) => appendFileSync(session.transcript_path, `${JSON.stringify({ type, payload })}\n`)
  const { send, recall } = await hooksOf('codex', options)
  let [context, calls] = [[], 0]
  async function begin(source) {
    const answer = await send({ ...session, hook_event_name: 'SessionStart', source })
    context = [answer?.hookSpecificOutput.additionalContext]
  }
  async function run(cmd) {
    const call_id = `call_${++calls}`
    record('response_item', {
      type: 'function_call',
      name: 'exec_command',
      arguments: JSON.stringify({ cmd }),
      call_id,
    })
    const { output, exitCode } = await shell(cmd, options.cwd)
    record('event_msg', {
      item: { type: 'CommandExecution', id: call_id, aggregated_output: output, exit_code: exitCode },
    })
    const call = { tool_name: 'Bash', tool_use_id: call_id, tool_input: { command: cmd }, tool_response: cut(output) }
    const answer = await send({ ...session, hook_event_name: 'PostToolUse', ...call })
    context.push(answer?.stopReason ?? `Chunk ID: 1\nProcess exited with code ${exitCode}\nOutput:\n${cut(output)}`)
    record('response_item', { type: 'function_call_output', call_id, output: context.at(-1) })
    return context.at(-1)
  }
  await begin('startup')
  return {
    run,
    read: (file) => run(`cat ${file}`),
    recall,
    compact() {
      record('compacted')
      return begin('compact')
    },
    context: () => context.join('\n'),
    end() {},
  }
}
