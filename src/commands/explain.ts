import { explain, formatExplanation } from './explanation.js'
import { lacksRecall, NO_RECALL } from './tools.js'
import type { Arguments, CommandContext, Report } from './types.js'

export const takesWords = true

export async function run({ runtime, prefix, tools }: CommandContext, { words }: Arguments): Promise<Report> {
  const command = words.join(' ')
  if (command.trim() === '') throw new Error(`Give a command, as in "${prefix} explain git status".`)
  const explanation = await explain(runtime, command)
  if (explanation.condense.applied && lacksRecall(tools?.())) {
    explanation.condense = { applied: false, filters: [], reason: NO_RECALL }
  }
  return { lines: [formatExplanation(explanation)], data: explanation }
}
