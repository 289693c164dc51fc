import { createRuntime } from '../../conversation/runtime.js'
import { parseFlags, UsageError } from '../command.js'
import { Capture } from '../run/capture.js'
import { drain } from '../run/pipes.js'
import { report } from '../run/report.js'

export const help = `Usage: winnow condense [--command TEXT] [--exit-code N] [--json] < OUTPUT

Condenses a command's output from stdin. "winnow recall ID" prints the original.
Output that is small, binary or must stay exact is printed unchanged.

  --command TEXT   The command line that printed it, as a hint
  --exit-code N    That command's exit code. winnow condense itself exits with 0
  --json           Print { text, id }. There is an id only if something was left out`

/** The parser would take the `-1` of `--exit-code -1` for a flag. */
function withNegativeCode(args: string[]): string[] {
  const at = args.indexOf('--exit-code')
  return at >= 0 && /^-\d+$/.test(args[at + 1] ?? '') ? args.toSpliced(at, 2, `--exit-code=${args[at + 1]}`) : args
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(withNegativeCode(args), {
    command: { type: 'string' },
    'exit-code': { type: 'string' },
    json: { type: 'boolean' },
  })
  const code = values['exit-code']
  if (code !== undefined && !/^-?\d+$/.test(code)) throw new UsageError(`--exit-code takes a number, not "${code}".`)
  if (positionals.length > 0 || process.stdin.isTTY) {
    throw new UsageError('give the output on stdin, as in "winnow condense < build.log".')
  }
  const { command, json } = values
  const runtime = createRuntime({ host: 'cli' })
  const capture = new Capture({ home: runtime.home, command: command ?? '', silent: json })
  await drain(process.stdin, (bytes) => capture.take(1, bytes))
  const outcome = { command, exitCode: code === undefined ? undefined : Number(code), json: json ? {} : undefined }
  await capture.finish(1, (held) => report(runtime, { ...held, ...outcome }))
  const fault = capture.fault ?? process.stdin.errored
  if (fault) throw fault
  return 0
}
