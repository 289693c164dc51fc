import { PREFIX } from '../../base/marks.js'
import type { Runtime } from '../../conversation/runtime.js'
import { estimateTokens } from '../../tokens/estimate.js'
import { recallCommand } from './launcher.js'

/** Past 10,000 characters Claude Code shows only the first 2,000, and past 10,000 bytes Codex drops the middle. */
const MAX_BYTES = 10_000

/** The lines that fit, and the command that prints the others. */
async function cutToFit(runtime: Runtime, rules: string, conversation: string | undefined): Promise<string> {
  const id = await runtime.recall.put(rules, { conversation })
  const lines = rules.split('\n')
  const ending = (next: number): string =>
    `${lines.at(-1)}\n${PREFIX} The list goes on. Read the rest before you act: ${recallCommand(runtime)} ${id} --lines ${next}-`
  let room = MAX_BYTES - Buffer.byteLength(ending(lines.length))
  const count = lines.findIndex((line) => {
    room -= Buffer.byteLength(line) + 1
    return room < 0
  })
  return [...lines.slice(0, count), ending(count + 1)].join('\n')
}

export async function restoreRules(
  runtime: Runtime,
  rules: string,
  conversation: string | undefined,
): Promise<object | undefined> {
  if (!runtime.enabled('pins')) return undefined
  const text =
    Buffer.byteLength(rules) <= MAX_BYTES
      ? rules
      : // If the rest cannot be stored, the client's own cut names a file that has it all.
        await cutToFit(runtime, rules, conversation).catch(() => rules)
  runtime.ledger.record({ feature: 'pins', kind: 'overhead', conversation, before: 0, after: estimateTokens(text) })
  return { hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: text } }
}
