import { type ParseArgsConfig, parseArgs } from 'node:util'

/** What each module in `commands/` exports. */
export interface Command {
  /** The text of `winnow NAME --help`. */
  help: string
  /** Resolves with the exit code. A thrown error is printed, and the exit code is 2. */
  run(args: string[]): Promise<number>
}

/** A mistake on the command line. The message is followed by a pointer to `--help`. */
export class UsageError extends Error {}

/** Thrown by `parseFlags` for `-h` and `--help`. */
export class HelpRequest extends Error {}

type Flags = NonNullable<ParseArgsConfig['options']>
type Parsed<T extends Flags> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true; tokens: true }>>

export function parseFlags<const T extends Flags>(args: string[], flags: T): Parsed<T> {
  const options = { ...flags, help: { type: 'boolean', short: 'h' } } as T
  let parsed: Parsed<T>
  try {
    parsed = parseArgs({ args, options, allowPositionals: true, tokens: true })
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/\. To specify a positional.*/s, '.'))
  }
  if ('help' in parsed.values) throw new HelpRequest()
  return parsed
}

export function wholeNumber(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  if (!/^\d+$/.test(text)) throw new UsageError(`${flag} takes a whole number, not ${JSON.stringify(text)}.`)
  return Number(text)
}

/** Writes to stdout and waits until it is taken, so that a slow reader holds the writer back. */
export function print(chunk: string | Uint8Array): Promise<void> {
  return new Promise((resolve) => process.stdout.write(chunk, () => resolve()))
}
