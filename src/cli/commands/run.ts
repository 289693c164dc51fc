import { constants } from 'node:os'
import { bareName, invocationsOf } from '../../base/command.js'
import { quoteWords } from '../../base/quote.js'
import { createRuntime } from '../../conversation/runtime.js'
import { commandExemption } from '../../conversation/shorten/exempt.js'
import { parseFlags, UsageError } from '../command.js'
import { Capture } from '../run/capture.js'
import { type Ending, runChild } from '../run/child.js'
import { report } from '../run/report.js'
import { splitAtCommand } from '../run/words.js'

export const help = `Usage: winnow run [--json] -- PROGRAM [ARGUMENTS]

Runs a program and prints its output condensed, once it ends. "winnow recall ID" prints the original.
Output that is small or must stay exact goes to stdout and stderr unchanged.
Stdin, signals and the exit code pass through. A program that is not found gives 127.

  --json   Print { text, id, exitCode, signal }

No shell is involved. For pipes and chains: winnow run -- sh -c 'make && make test'`

/** Node gives these a meaning of its own, so they cannot be raised again to end it. */
const NOT_FATAL_TO_NODE = ['SIGPIPE', 'SIGUSR1']

function commandLine(words: string[]): string {
  const [program = '', flag = '', script] = words
  return /^(?:ba|z|da)?sh$/.test(bareName(program)) && /^-[a-z]*c$/.test(flag) && script ? script : quoteWords(words)
}

/** As a shell would: 127 for a program that is missing, 126 for one that cannot be started. */
function failedToStart(program: string, error: NodeJS.ErrnoException): Ending {
  const missing = error.code === 'ENOENT'
  const advice = missing && /\s/.test(program) ? ' Give each word as an argument of its own, or use sh -c.' : ''
  const cause = missing ? 'command not found' : error.code === 'EACCES' ? 'permission denied' : error.message
  console.error(`winnow run: ${program}: ${cause}.${advice}`)
  return { exitCode: missing ? 127 : 126, signal: null }
}

export async function run(args: string[]): Promise<number> {
  const { own, words } = splitAtCommand(args)
  const { values } = parseFlags(own, { json: { type: 'boolean' } })
  const [program, ...programArgs] = words
  if (!program) throw new UsageError('name a program to run, as in "winnow run -- npm test".')

  const runtime = createRuntime({ host: 'cli' })
  const command = commandLine(words)
  const exempt = !runtime.enabled('condense') || commandExemption(invocationsOf(command), runtime.settings().condense)
  const capture = exempt && !values.json ? undefined : new Capture(!values.json)
  const ending = await runChild(program, programArgs, capture).catch((error) => failedToStart(program, error))
  const exitCode = ending.exitCode ?? 128 + constants.signals[ending.signal!]
  // Set now, so that it holds even if the reader goes away in mid-output.
  process.exitCode = exitCode
  if (capture) await report(runtime, capture, { command, exitCode, json: values.json ? ending : undefined })
  if (ending.signal && !NOT_FATAL_TO_NODE.includes(ending.signal)) process.kill(process.pid, ending.signal)
  return exitCode
}
