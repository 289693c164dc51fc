// OpenCode's part, played against the built plugin. `scripts/check-clients.ts` runs the real one.
import { join } from 'node:path'
import { vi } from 'vitest'
import { winnow as plugin } from '#dist/winnow-opencode.js'
import { winnow } from '../../support/cli.js'
import { tempDir } from '../../support/files.js'
import { because, fileIn, recallByTool, shell } from './common.js'

export const maxBytes = 50 * 1024
export const exceptions = {
  ...because('OpenCode does not tell the model an exit code.', 'exitCode'),
  ...because(
    "A plugin's tools are fixed when OpenCode starts, before any conversation is known.",
    'toolsAfterResume',
    'recallAfterResume',
  ),
}

function shellResult({ output, exitCode: exit }) {
  if (Buffer.byteLength(output) <= maxBytes) return { output, metadata: { exit } }
  const outputPath = join(tempDir({ tool_1: output }), 'tool_1')
  const tail = Buffer.from(output).subarray(-maxBytes).toString().replace(/.*\n/, '')
  const notice = `...output truncated...\n\nFull output saved to: ${outputPath}\n\n`
  return { output: notice + tail, metadata: { exit, truncated: true, outputPath } }
}

export async function start({ cwd, home, stock, noRecall, rule }) {
  vi.stubEnv('WINNOW_HOME', home)
  if (rule) await winnow(['rule', rule], { cwd })
  const permission = [{ permission: 'recall', pattern: '*', action: noRecall ? 'deny' : 'allow' }]
  const app = { agents: async () => ({ data: [{ name: 'build', permission }] }), log: async () => {} }
  const client = { app, session: { get: async () => ({}) } }
  const hooks = stock ? {} : await plugin({ directory: cwd, worktree: cwd, client })
  const [sessionID, parts] = ['s1', []]
  let system
  async function request() {
    const messages = [{ info: { role: 'user', sessionID, agent: 'build' }, parts: [...parts] }]
    await hooks['experimental.chat.messages.transform']?.({}, { messages })
    system = ['You are OpenCode.']
    await hooks['experimental.chat.system.transform']?.({ sessionID }, { system })
  }
  async function finish(tool, args, result) {
    await request()
    const callID = `call_${parts.length}`
    await hooks['tool.execute.after']?.({ tool, sessionID, callID, args }, result)
    parts.push({ type: 'tool', tool, callID, state: { input: args, output: result.output } })
    return result.output
  }
  const recall = async (args) => finish('recall', args, await hooks.tool.recall.execute(args, { sessionID, ask() {} }))
  return {
    run: async (command) => finish('bash', { command }, shellResult(await shell(command, cwd))),
    read(name) {
      const lines = fileIn(cwd, name).split('\n').slice(0, -1)
      const content = lines.map((line, at) => `${at + 1}: ${line}\n`).join('')
      const output = `<content>\n${content}\n(End of file - total ${lines.length} lines)\n</content>`
      return finish('read', { filePath: join(cwd, name) }, { output })
    },
    recall: (result) => recallByTool(result, recall),
    compact() {
      parts.length = 0
      return hooks.event({ event: { type: 'session.compacted', properties: { sessionID } } })
    },
    context: () => JSON.stringify([system, parts]),
    tools: () => JSON.parse(JSON.stringify(hooks.tool)),
    async end() {
      await hooks.dispose?.()
      vi.unstubAllEnvs()
    },
  }
}
