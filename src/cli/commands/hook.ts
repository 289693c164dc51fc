import { readSync } from 'node:fs'
import { isatty } from 'node:tty'
import { answerHook, isClientName } from '../../hosts/hooks/answer.js'
import { HelpRequest, print } from '../command.js'

export const help = `Usage: winnow hook claude|codex

Reads one hook event from stdin and answers it. "winnow install claude" and "winnow install codex" set this up.

  PostToolUse    Condenses the output of a shell command that has run
  SessionStart   Gives the model the rules from "winnow rule", at the start and after compaction

It never changes or approves a command. On any fault it prints nothing and exits with 0.
Set WINNOW_DEBUG=1 to see the fault on stderr.`

const CHUNK_BYTES = 64 * 1024

/** Reading at once saves the milliseconds that a stream takes to load, but a pipe may be non-blocking. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = []
  try {
    for (let size = 1; size > 0; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
      size = readSync(0, chunk)
      chunks.push(chunk.subarray(0, size))
    }
  } catch {
    for await (const chunk of process.stdin) chunks.push(chunk)
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}

/** Never throws for a mistake, as other commands do: to both clients, exit code 2 means "block". */
export async function run(args: string[]): Promise<number> {
  const [client = ''] = args
  if (args.includes('--help') || args.includes('-h') || isatty(0)) throw new HelpRequest()
  const report = (fault: unknown): void => {
    if (process.env.WINNOW_DEBUG) console.error('winnow hook:', fault)
  }
  try {
    if (!isClientName(client)) throw new Error(`"${client}" is not claude or codex`)
    const answer = await answerHook(client, JSON.parse(await readInput()), report)
    if (answer) await print(`${JSON.stringify(answer)}\n`)
  } catch (error) {
    report(error)
  }
  return 0
}
