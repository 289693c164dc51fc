import { buffer } from 'node:stream/consumers'
import { parseRgFlags, RgUsageError, rgFlagHelp } from '../../tools/rg/flags.js'
import { type RgStreams, runRg } from '../../tools/rg/run.js'
import { HelpRequest, print, UsageError } from '../command.js'
import { REMOTE_HELP, withWorkspace } from '../workspace.js'

export const help = `Usage: winnow grep [OPTIONS] PATTERN [PATH]...

Searches files as ripgrep does and prints every match, in path order. The PATH "-" is stdin.
The exit code is 0 for a match, 1 for none and 2 for an error.

${rgFlagHelp()}
      --remote PLACE          ${REMOTE_HELP}`

function parse(args: string[]): ReturnType<typeof parseRgFlags> {
  try {
    return parseRgFlags(args, ['remote'])
  } catch (error) {
    throw error instanceof RgUsageError ? new UsageError(error.message) : error
  }
}

export async function run(args: string[]): Promise<number> {
  const options = parse(args)
  if (options.mode === 'help') throw new HelpRequest()
  if (process.env.NO_COLOR || process.env.TERM === 'dumb') options.colour ??= false
  const streams: RgStreams = {
    terminal: process.stdout.isTTY === true,
    read: () => buffer(process.stdin),
    write: print,
    complain: (message) => console.error(`winnow grep: ${message}`),
  }
  return withWorkspace(options.extra.remote, (workspace) => runRg(workspace, options, streams))
}
