// The part of a hook that needs the conversation layer. It is built as a file of its own, which most calls never load.
import { createRuntime } from '../../conversation/runtime.js'
import { projectRulesText } from '../../memory/project-rules.js'
import type { ClientName, Step } from './client.js'

export { failureOf } from './claude/failure.js'

/** Past 10,000 characters Claude Code shows only the first 2,000, and past 10,000 bytes Codex drops the middle. */
const MAX_RULES_BYTES = 10_000

/** What to print for one step, if anything. `recalled` is the id of the original that the step's command printed. */
export async function answer(
  host: ClientName,
  step: Step,
  recalled: string | undefined,
  onWarning: (fault: unknown) => void,
): Promise<object | undefined> {
  const runtime = createRuntime({ host, onWarning })
  const conversation = runtime.conversation(step.conversation, step.seam())
  if ('giveRules' in step) {
    await conversation.keepAlive()
    const rules = projectRulesText(runtime.home, step.cwd ?? process.cwd())
    const text = rules && (await conversation.rulesWithin(rules, MAX_RULES_BYTES))
    return text ? step.giveRules(text) : undefined
  }
  const { shown, output } = step.result
  if (recalled) return void conversation.count.recalledInShell(recalled, shown ?? String(output))
  const revision = await conversation.revise(step.result)
  return revision && step.replaceWith(revision)
}
