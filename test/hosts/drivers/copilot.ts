// Copilot CLI's part, played against the built hook. `scripts/check-clients.ts` runs the real one.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempDir } from '../../support/files.js'
import { because, fileIn, hooksOf, shell } from './common.js'

export const maxBytes = 20 * 1024
export const failure = /exit code 3>$/
export const exceptions = {
  ...because('No event says what is in the context, or which tools there are.', 'repeat', 'noRecall'),
  ...because('No hook can add a message after a compaction.', 'pinsAfterCompaction'),
  ...because('A hook adds no tool.', 'tools', 'toolsAfterResume'),
}

export async function start(options) {
  const [session, TMPDIR] = [{ sessionId: 's1', cwd: options.cwd }, tempDir()]
  const { send, recall } = await hooksOf('copilot', options, { TMPDIR })
  const context = [(await send({ ...session, source: 'new' }))?.additionalContext]
  async function finish(toolName, toolArgs, textResultForLlm) {
    const toolResult = { resultType: 'success', textResultForLlm }
    const answer = await send({ ...session, toolName, toolArgs, toolResult })
    context.push((answer?.modifiedResult ?? toolResult).textResultForLlm)
    return context.at(-1)
  }
  function saved(output) {
    const file = join(TMPDIR, `${Date.now()}-copilot-tool-output-a.txt`)
    writeFileSync(file, output)
    return `Output too large to read at once (60 KB). Saved to: ${file}\nPreview:\n${output.slice(0, 500)}`
  }
  return {
    async run(command) {
      const { output, exitCode } = await shell(command, options.cwd)
      const text = Buffer.byteLength(output) > maxBytes ? saved(output) : output
      return finish('bash', { command }, `${text}\n<shellId: 0 completed with exit code ${exitCode}>`)
    },
    read: (path) => finish('view', { path }, fileIn(options.cwd, path)),
    recall,
    context: () => context.join('\n'),
    end() {},
  }
}
