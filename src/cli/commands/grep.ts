import { openWorkspace } from '../../search/index.js'
import { parseRgFlags, RgUsageError, rgFlagHelp } from '../../tools/rg/flags.js'
import { runRg } from '../../tools/rg/run.js'
import { HelpRequest, print, UsageError } from '../command.js'

export const help = `Usage: winnow grep [OPTIONS] PATTERN [PATH]...

Searches files as ripgrep does and prints every match, in path order. It does not read stdin.
The exit code is 0 for a match, 1 for none and 2 for an error.

${rgFlagHelp()}`

function parse(args: string[]): ReturnType<typeof parseRgFlags> {
  try {
    return parseRgFlags(args)
  } catch (error) {
    throw error instanceof RgUsageError ? new UsageError(error.message) : error
  }
}

export async function run(args: string[]): Promise<number> {
  const options = parse(args)
  if (options.mode === 'help') throw new HelpRequest()
  if (process.env.NO_COLOR || process.env.TERM === 'dumb') options.colour ??= false
  const workspace = await openWorkspace({ root: process.cwd(), index: false, allowOutsideRoot: true })
  try {
    const complain = (message: string): void => console.error(`winnow grep: ${message}`)
    return await runRg(workspace, options, { terminal: process.stdout.isTTY === true, write: print, complain })
  } finally {
    await workspace.close()
  }
}
