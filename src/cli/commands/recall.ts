import { isatty } from 'node:tty'
import { forPerson } from '../../commands/recall.js'
import { winnowHome } from '../../config/home.js'
import { createRuntime } from '../../conversation/runtime.js'
import { listingOf, unfinishedRuns } from '../../conversation/unfinished.js'
import { selectLines } from '../../tools/recall/select.js'
import { parseFlags, print, UsageError } from '../command.js'

export const help = `Usage: winnow recall ID [--lines RANGES] [--grep PATTERN] [--json]
       winnow recall --list [--json]

Prints the original that a shortened result names, byte for byte.

  --lines RANGES   Only these lines: 12, 12-40, 12- or 3,12-40
  --grep PATTERN   Only the lines that match, with their numbers. Exit code 1 if none does
  --list           List the commands of "winnow run" that were killed or still run, with their ids
  --json           Print { id, totalLines, lines: [{ number, text }] }`

/** Hosts set these in the model's shell, which some of them run in a terminal. */
const AGENT_VARIABLES = ['CLAUDECODE', 'CODEX_THREAD_ID', 'GEMINI_CLI', 'OPENCODE', 'COPILOT_CLI', 'CURSOR_AGENT']

/** A person's output may go into a pager or a file, but then their errors still go to a terminal. */
function isPersonAsking(): boolean {
  return (isatty(1) || isatty(2)) && !AGENT_VARIABLES.some((name) => process.env[name])
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    lines: { type: 'string' },
    grep: { type: 'string' },
    list: { type: 'boolean' },
    json: { type: 'boolean' },
  })
  if (values.list) {
    const runs = unfinishedRuns(winnowHome())
    await print(`${values.json ? JSON.stringify({ runs }) : listingOf(runs).join('\n')}\n`)
    return 0
  }
  const [id] = positionals
  if (id === undefined || positionals.length > 1)
    throw new UsageError('give one recall id. "winnow recall --list" has those of commands that were killed.')
  // A sandbox may forbid the ledger's write, and agents merge the streams: a warning would land inside the original.
  const runtime = createRuntime({ host: 'cli', onWarning: () => {} })
  const conversation = runtime.conversation(undefined)
  const original = await conversation.original(id).catch((error) => {
    throw isPersonAsking() ? forPerson(error, runtime) : error
  })

  let output = original
  let exitCode = 0
  if (values.json || values.lines !== undefined || values.grep !== undefined) {
    const lines: { number: number; bytes: Buffer }[] = []
    const { totalLines } = await selectLines(original, values, (line) => lines.push(line))
    if (values.json) {
      const texts = lines.map(({ number, bytes }) => ({ number, text: bytes.toString().replace(/\n$/, '') }))
      output = Buffer.from(`${JSON.stringify({ id, totalLines, lines: texts })}\n`)
    } else {
      const label = (number: number): Buffer[] => (values.grep === undefined ? [] : [Buffer.from(`${number}:`)])
      output = Buffer.concat(lines.flatMap(({ number, bytes }) => [...label(number), bytes]))
    }
    if (values.grep !== undefined && lines.length === 0) exitCode = 1
  }
  if (!isPersonAsking()) conversation.count.recalled(id, output.toString())
  await print(output)
  return exitCode
}
