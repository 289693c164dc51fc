// Passes OpenCode's results through the conversation layer.
import { matchesWildcard } from '../../base/wildcard.js'
import { callOf } from '../../conversation/calls.js'
import type { Runtime } from '../../conversation/runtime.js'
import { findSpill } from '../../conversation/shorten/spill.js'
import type { CallResult, HistoryItem } from '../../conversation/types.js'
import { onlyText, withText } from '../content.js'
import type { FinishedCall, Message, PluginInput, ToolOutput } from './api.js'

type Reading = Pick<CallResult, 'output' | 'shown' | 'cut' | 'exitCode'> & { notice?: string }

/** OpenCode cuts a result at either limit. */
const MAX_BYTES = 50 * 1024
const MAX_LINES = 2000
const SHELL_CUT = /^\.\.\.output truncated\.\.\.\n\nFull output saved to: .*\n\n/
const ANY_CUT = /^\.\.\.(?:output|\d+ (?:lines|bytes)) truncated\.\.\.$/m
/** What OpenCode says about a time-out or an abort. */
const SHELL_NOTICE = /\n\n<shell_metadata>\n[^<]*<\/shell_metadata>$/
/** The id of a call that the model's script made, in OpenCode's code mode. */
const FROM_SCRIPT = /\/\d+$/

function historyOf(messages: Message[]): HistoryItem[] {
  return messages.flatMap(({ parts }) =>
    parts.flatMap(({ type, tool, callID: callId, state }): HistoryItem[] => {
      if (type !== 'tool' || state.output === undefined || state.time?.compacted) return []
      const text = state.output
      return [
        { callId, tool, args: () => state.input },
        { callId, text, cutByHost: () => ANY_CUT.test(text) },
      ]
    }),
  )
}

/** An agent that may only use certain tools, such as `explore`, is not offered `recall`. */
async function canRecall({ client }: PluginInput, id: string, messages: Message[]): Promise<boolean> {
  const prompt = messages.findLast(({ info }) => info.role === 'user')?.info
  const [agents, session] = await Promise.all([client.app.agents(), client.session.get({ path: { id } })])
  const agent = agents.data?.find(({ name }) => name === prompt?.agent)
  if (!agent || prompt?.tools?.recall === false) return false
  const rules = [...agent.permission, ...(session.data?.permission ?? [])]
  return rules.findLast(({ permission }) => matchesWildcard(permission, 'recall', { anyOne: true }))?.action !== 'deny'
}

async function readShell({ output: text = '', metadata }: ToolOutput): Promise<Reading> {
  const notice = SHELL_NOTICE.exec(text)?.[0] ?? ''
  const shown = text.slice(0, text.length - notice.length)
  const [reading, file] = [{ notice, exitCode: metadata?.exit }, metadata?.outputPath]
  if (!metadata?.truncated) return { ...reading, output: shown }
  // If another plugin has changed the text, perhaps to hide a secret, the file no longer matches and is not read.
  const log = await findSpill(file, shown.replace(SHELL_CUT, ''))
  if (!file || !log) return { ...reading, output: shown, cut: true }
  return { ...reading, output: { file, start: 0, end: log.size }, shown }
}

/** OpenCode cuts an MCP result after the plugins have seen it. */
function readMcp(content: unknown): Reading | undefined {
  const output = onlyText(content)
  if (output === undefined) return undefined
  const shown = Buffer.from(output.split('\n', MAX_LINES).join('\n')).toString('utf8', 0, MAX_BYTES)
  return { output, shown: shown === output ? undefined : shown }
}

/** `messages` are those of the request that the call answers. The result is changed in place. */
export async function reviseResult(
  runtime: Runtime,
  input: PluginInput,
  { tool, sessionID, callID: callId, args }: FinishedCall,
  result: ToolOutput,
  messages: Message[],
): Promise<void> {
  const call = callOf(tool, args)
  const isMcp = result.output === undefined
  const plain = { output: result.output!, cut: ANY_CUT.test(result.output ?? '') }
  const reading: Reading | undefined = isMcp
    ? readMcp(result.content)
    : call.kind === 'shell'
      ? await readShell(result)
      : plain
  if (!reading) return
  const { notice = '', ...rest } = reading
  const seam = { canRecall: await canRecall(input, sessionID, messages), history: () => historyOf(messages) }
  const revision = await runtime.conversation(sessionID, seam).revise({
    ...call,
    ...rest,
    callId,
    forProgram: FROM_SCRIPT.test(callId),
    maxBytes: call.kind === 'read' ? undefined : MAX_BYTES,
    deliver: ({ text }) => !isMcp || text.split('\n').length <= MAX_LINES,
  })
  if (revision && isMcp) result.content = withText(result.content, revision.text)
  else if (revision) result.output = notice ? revision.text.trimEnd() + notice : revision.text
}
