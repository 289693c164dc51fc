import { serveHook } from '../../hosts/hooks/serve.js'
import { HelpRequest } from '../command.js'

export const help = `Usage: winnow hook claude|codex

Reads one hook event from stdin and answers it. "winnow install claude" and "winnow install codex" set this up.

  PostToolUse    Condenses the output of a shell command that has run
  SessionStart   Gives the model the rules from "winnow rule", at the start and after compaction

It never changes or approves a command. On any fault it prints nothing and exits with 0.
Set WINNOW_DEBUG=1 to see the fault on stderr.`

export async function run(args: string[]): Promise<number> {
  if (args.includes('--help') || args.includes('-h') || process.stdin.isTTY) throw new HelpRequest()
  await serveHook(args[0] ?? '')
  return 0
}
