import { explain, formatExplanation } from './explanation.js'
import type { Arguments, CommandContext, Report } from './types.js'

export const takesWords = true

export async function run({ runtime, prefix }: CommandContext, { words }: Arguments): Promise<Report> {
  const command = words.join(' ')
  if (command.trim() === '') throw new Error(`Give a command, as in "${prefix} explain git status".`)
  const explanation = await explain(runtime, command)
  return { lines: [formatExplanation(explanation)], data: explanation }
}
