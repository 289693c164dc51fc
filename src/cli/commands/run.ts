import { addressSpaceLeft } from '../../base/address-space.js'
import { parseFlags, UsageError } from '../command.js'
import { endAs, runProgram } from '../run/runner.js'
import { splitAtCommand, withExactBytes } from '../run/words.js'

export const help = `Usage: winnow run [--json] -- PROGRAM [ARGUMENTS]

Runs a program and prints its output condensed, once it ends. "winnow recall ID" prints the original.
Output that is small, binary or must stay exact goes to stdout and stderr unchanged. A terminal sees it all as it comes.
If Winnow is killed, "winnow recall --list" finds what had been printed.
Stdin, other descriptors, signals and the exit code pass through. A program that is not found gives 127.

  --json   Print { text, id, exitCode, signal }

No shell is involved. For pipes and chains: winnow run -- sh -c 'make && make test'`

/** With less address space than this under `ulimit -v`, reading a program's output could itself abort Node. */
const MIN_ROOM_BYTES = 72 * 2 ** 20

export async function run(args: string[]): Promise<number> {
  const { own, words } = splitAtCommand(args)
  const { values } = parseFlags(own, { json: { type: 'boolean' } })
  if (!words[0]) throw new UsageError('name a program to run, as in "winnow run -- npm test".')
  const [program, ...programArgs] = withExactBytes(words)

  const isCramped = !values.json && addressSpaceLeft() < MIN_ROOM_BYTES
  const capture = isCramped ? undefined : (await import('../run/report.js')).captureFor(words, values.json)
  return endAs(await runProgram(program!, programArgs, capture))
}
