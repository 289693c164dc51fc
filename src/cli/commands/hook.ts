import { distFile } from '../../base/package.js'
import { serveHook } from '../../hosts/hooks/serve.js'
import { HelpRequest } from '../command.js'

export const help = `Usage: winnow hook claude|codex|copilot|gemini|cursor

Reads one of the host's hook events from stdin and answers it. "winnow install HOST" sets this up.

  After a tool call   Shortens the result
  At a start          Gives the model the rules from "winnow rule"

It never changes or approves a command. On any fault it prints nothing and exits with 0.
Set WINNOW_DEBUG=1 to see the fault on stderr.`

export async function run(args: string[]): Promise<number> {
  if (args.includes('--help') || args.includes('-h') || process.stdin.isTTY) throw new HelpRequest()
  await serveHook(args, distFile('hook.cjs'))
  return 0
}
