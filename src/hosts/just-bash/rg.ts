// just-bash's own `rg` is smart-case, drops brace globs and reads `\w` as ASCII. This one shadows it with the engine.
import { errorMessage } from '../../base/text.js'
import { type FileSystem, openWorkspace } from '../../search/index.js'
import { parseRgFlags, type RgOptions, RgUnknownFlag, rgFlagHelp } from '../../tools/rg/flags.js'
import { runRg } from '../../tools/rg/run.js'

interface ExecResult {
  stdout: string
  stderr: string
  exitCode: number
  stdoutKind?: 'text' | 'bytes'
  stdoutEncoding?: 'binary'
}

/** The part of just-bash's `CommandContext` that is used. */
interface CommandContext {
  fs: FileSystem
  cwd: string
  /** A string with one character for each byte, which just-bash gives an opaque type. */
  stdin: unknown
  signal?: AbortSignal
  origCommand?(args: string[]): Promise<ExecResult>
}

export interface JustBashCommand {
  name: string
  execute(args: string[], context: CommandContext): Promise<ExecResult>
}

const HELP = `Usage: rg [OPTIONS] PATTERN [PATH]...\n\n${rgFlagHelp().replace(/.*--json.*\n/, '')}\n`

async function search(options: RgOptions, { fs, cwd, stdin, signal }: CommandContext): Promise<ExecResult> {
  const input = Buffer.from(String(stdin ?? ''), 'latin1')
  // just-bash does not tell an empty pipe from none.
  const readsInput = options.paths.length === 0 && options.mode !== 'files' && input.length > 0
  const workspace = await openWorkspace({ root: cwd, fs, allowOutsideRoot: true })
  let stdout = ''
  let stderr = ''
  const exitCode = await runRg(
    workspace,
    { ...options, query: { ...options.query, signal }, paths: readsInput ? ['-'] : options.paths },
    {
      terminal: false,
      read: async () => input,
      write(bytes) {
        stdout += bytes.toString('latin1')
      },
      complain(message) {
        stderr += `rg: ${message}\n`
      },
    },
  ).finally(() => workspace.close())
  return { stdout, stderr, exitCode, stdoutKind: 'bytes', stdoutEncoding: 'binary' }
}

/** The built-in has other flags, and other answers, so the switch is never silent. Case is at least made ripgrep's. */
async function delegate(flag: string, args: string[], context: CommandContext): Promise<ExecResult> {
  if (!context.origCommand) return { stdout: '', stderr: `rg: ${flag} is not supported here.\n`, exitCode: 2 }
  const setsCase = args.some((arg) =>
    /^(-[a-zA-Z]*[isS][a-zA-Z]*|--(ignore-case|smart-case|case-sensitive))$/.test(arg),
  )
  const result = await context.origCommand(setsCase ? args : ['--case-sensitive', ...args])
  const note = `rg: ${flag} is left to just-bash's own rg, whose answers can differ from ripgrep's.\n`
  return { ...result, stderr: note + result.stderr }
}

/** For `new Bash({ customCommands: [rgCommand()] })`. */
export function rgCommand(): JustBashCommand {
  return {
    name: 'rg',
    async execute(args, context) {
      try {
        const options = parseRgFlags(args)
        if (options.mode === 'help') return { stdout: HELP, stderr: '', exitCode: 0 }
        // A script that says `rg --json` expects ripgrep's events, which `winnow grep --json` does not print.
        return await (options.mode === 'json' ? delegate('--json', args, context) : search(options, context))
      } catch (error) {
        if (error instanceof RgUnknownFlag) return delegate(error.flag, args, context)
        return { stdout: '', stderr: `rg: ${errorMessage(error)}\n`, exitCode: 2 }
      }
    },
  }
}
