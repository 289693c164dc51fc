// Claude Code's part, played against the built hook. `scripts/check-clients.ts` runs the real one.
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../../support/files.js'
import { claudeShell, transcript } from '../../support/hooks.js'
import { because, fileIn, hooksOf } from './common.js'

/** For a failed command. */
export const maxBytes = 10_000
export const failure = /^Exit code 3\n/
export const exceptions = because('A hook adds no tool.', 'tools', 'toolsAfterResume')

function failed(output) {
  const text = Buffer.from(output).toString('utf8', 0, 30_000)
  const gap = `\n\n... [${text.length - maxBytes} characters truncated] ...\n\n`
  return text.length > maxBytes ? text.slice(0, 5000) + gap + text.slice(-5000) : text
}

function passed({ stdout, persistedOutputPath: file }) {
  const heading = `Output too large (60KB). Full output saved to: ${file}\n\nPreview (first 2KB):`
  return file ? `<persisted-output>\n${heading}\n${stdout.slice(0, 2000)}\n...\n</persisted-output>` : stdout
}

const numbered = ({ file: { content, startLine } }) =>
  content
    .split('\n')
    .map((line, at) => `${startLine + at}\t${line}`)
    .join('\n')

export async function start(options) {
  const { cwd, noRecall } = options
  const folder = tempDir({ 'tasks/.keep': '', 'session-env/s1/hook.sh': '' })
  const [outputFile, CLAUDE_ENV_FILE] = [join(folder, 'tasks/b1.output'), join(folder, 'session-env/s1/hook.sh')]
  const { send } = await hooksOf('claude', options, { CLAUDE_CONFIG_DIR: folder, CLAUDE_ENV_FILE })
  const bash = (command) => claudeShell('bash', command, readFileSync(CLAUDE_ENV_FILE, 'utf8'), cwd, outputFile)
  // An agent without a shell cannot recall. It can still read.
  const tools = (noRecall ? ['Read'] : ['Read', 'Bash']).map((name) => ({ name }))
  const session = {
    session_id: 's1',
    cwd,
    transcript_path: transcript([{ type: 'api-request-shape', shape: { tools } }]),
  }
  let [context, rows] = [[], 0]
  function record(fields) {
    const row = { parentUuid: rows ? `r${rows}` : null, uuid: `r${++rows}`, timestamp: new Date(), ...fields }
    appendFileSync(session.transcript_path, `${JSON.stringify(row)}\n`)
  }
  async function begin(source) {
    const answer = await send({ ...session, hook_event_name: 'SessionStart', source })
    context = [answer?.hookSpecificOutput.additionalContext]
  }
  async function finish(name, input, response, render) {
    const id = `toolu_${rows}`
    record({ message: { id, content: [{ type: 'tool_use', id, name, input }] } })
    const call = { tool_name: name, tool_use_id: id, tool_input: input, tool_response: response }
    const answer = response && (await send({ ...session, hook_event_name: 'PostToolUse', ...call }))
    const { updatedToolOutput = response, additionalContext: note } = answer?.hookSpecificOutput ?? {}
    const content = render(updatedToolOutput)
    record({ message: { content: [{ type: 'tool_result', tool_use_id: id, content }] } })
    if (note) record({ attachment: { type: 'hook_additional_context', toolUseID: id, content: [note] } })
    context.push(note ? `${content}\n${note}` : content)
    return context.at(-1)
  }
  await begin('startup')
  return {
    run:
      !noRecall &&
      ((command) => {
        const { status, text } = bash(command)
        if (status !== 0) return finish('Bash', { command }, undefined, () => `Exit code ${status}\n${failed(text)}`)
        const saved = text.length > 30_000 ? { persistedOutputPath: outputFile } : {}
        return finish('Bash', { command }, { stdout: text.slice(0, 30_000), stderr: '', ...saved }, passed)
      }),
    read(name) {
      const file = { filePath: join(cwd, name), content: fileIn(cwd, name), startLine: 1 }
      return finish('Read', { file_path: file.filePath }, { type: 'text', file }, numbered)
    },
    recall: async (result) => bash(/winnow recall \w+/.exec(result)[0]).text,
    compact() {
      record({ subtype: 'compact_boundary' })
      return begin('compact')
    },
    context: () => context.join('\n'),
    end() {},
  }
}
