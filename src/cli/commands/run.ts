import { bareName, invocationsOf } from '../../base/command.js'
import { quoteWords } from '../../base/quote.js'
import { createRuntime } from '../../conversation/runtime.js'
import { commandExemption } from '../../conversation/shorten/exempt.js'
import { parseFlags, UsageError } from '../command.js'
import { report } from '../run/report.js'
import { endAs, type Finished, runProgram } from '../run/runner.js'
import { splitAtCommand } from '../run/words.js'

export const help = `Usage: winnow run [--json] -- PROGRAM [ARGUMENTS]

Runs a program and prints its output condensed, once it ends. "winnow recall ID" prints the original.
Output that is small, binary or must stay exact goes to stdout and stderr unchanged. A terminal sees it all as it comes.
If Winnow is killed, "winnow recall --list" finds what had been printed.
Stdin, other descriptors, signals and the exit code pass through. A program that is not found gives 127.

  --json   Print { text, id, exitCode, signal }

No shell is involved. For pipes and chains: winnow run -- sh -c 'make && make test'`

function commandLine(words: string[]): string {
  const [program = '', flag = '', script] = words
  return /^(?:ba|z|da)?sh$/.test(bareName(program)) && /^-[a-z]*c$/.test(flag) && script ? script : quoteWords(words)
}

export async function run(args: string[]): Promise<number> {
  const { own, words } = splitAtCommand(args)
  const { values } = parseFlags(own, { json: { type: 'boolean' } })
  const [program, ...programArgs] = words
  if (!program) throw new UsageError('name a program to run, as in "winnow run -- npm test".')

  const runtime = createRuntime({ host: 'cli' })
  const command = commandLine(words)
  const exempt = !runtime.enabled('condense') || commandExemption(invocationsOf(command), runtime.settings().condense)
  const { json } = values
  const shorten = (finished: Finished): Promise<string | undefined> =>
    report(runtime, { ...finished, command, json: json ? finished.ending : undefined })
  const options = { program, args: programArgs, command, home: runtime.home, silent: json }
  return endAs(await runProgram({ ...options, shorten: exempt && !json ? undefined : shorten }))
}
