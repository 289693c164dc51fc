import { quoteWords } from '../../base/quote.js'
import { explain, formatExplanation } from '../../commands/explanation.js'
import { createRuntime } from '../../conversation/runtime.js'
import { parseFlags, print, UsageError } from '../command.js'
import { splitAtCommand } from '../run/words.js'

export const help = `Usage: winnow explain [--json] "COMMAND"

Says whether a shell command would be rewritten and its output condensed, and why. The command is not run.

  --json   Print { command, runs, rewrite: { applied, source, fallsBack, reasons }, condense: { applied, filters, reason } }`

export async function run(args: string[]): Promise<number> {
  // A command that came in quotes is one word, so a flag after it is ours.
  const { own, words } = splitAtCommand(args.length === 2 && args[1] === '--json' ? args.toReversed() : args)
  const { values } = parseFlags(own, { json: { type: 'boolean' } })
  const command = words.length === 1 ? words[0]! : quoteWords(words)
  if (command.trim() === '') throw new UsageError('give a command in quotes, as in: winnow explain "git status".')
  const explanation = await explain(createRuntime({ host: 'cli' }), command)
  await print(`${values.json ? JSON.stringify(explanation) : formatExplanation(explanation)}\n`)
  return 0
}
