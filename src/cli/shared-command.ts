import { execute } from '../commands/execute.js'
import type { CommandContext, WinnowCommand } from '../commands/types.js'
import { createRuntime } from '../conversation/runtime.js'
import { HelpRequest, print } from './command.js'

/** Runs one of the `/winnow` commands from a shell. */
export async function runShared(
  command: WinnowCommand,
  args: string[],
  extras: Partial<CommandContext> = {},
): Promise<number> {
  if (args.includes('--help') || args.includes('-h')) throw new HelpRequest()
  const runtime = extras.runtime ?? createRuntime({ host: 'cli' })
  runtime.settings() // Warns of any mistake in them.
  const { text, failed } = await execute(command, { prefix: 'winnow', ...extras, runtime }, args)
  await print(`${text}\n`)
  return failed ? 1 : 0
}
