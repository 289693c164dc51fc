import { parseFlags, UsageError, wholeNumber } from '../command.js'
import { printPaths, REMOTE_HELP, withWorkspace } from '../workspace.js'

export const help = `Usage: winnow glob [OPTIONS] PATTERN [PATH]

Lists the files that "rg --files -g PATTERN" would. Quote the pattern, so that the shell leaves it alone.
The exit code is 0 if there are any, 1 if not and 2 for an error.

  --hidden        Look in hidden folders too
  --no-ignore     Look in ignored folders too
  --sort ORDER    path (the default), or modified for the oldest first
  --limit N       Print only the first N
  --json          Print { paths, total, skipped }
  --remote PLACE  ${REMOTE_HELP}`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    hidden: { type: 'boolean' },
    'no-ignore': { type: 'boolean' },
    sort: { type: 'string', default: 'path' },
    limit: { type: 'string' },
    json: { type: 'boolean' },
    remote: { type: 'string' },
  })
  const [pattern, path] = positionals
  const { sort, hidden } = values
  if (pattern === undefined) throw new UsageError("give a pattern, such as '*.ts'.")
  if (positionals.length > 2) throw new UsageError('too many arguments. If the shell expanded the pattern, quote it.')
  if (sort !== 'path' && sort !== 'modified') throw new UsageError(`--sort takes path or modified, not "${sort}".`)
  const limit = wholeNumber('--limit', values.limit) ?? Infinity

  const query = { pattern, path, hidden, noIgnore: values['no-ignore'], sort, limit } as const
  return printPaths('glob', await withWorkspace(values.remote, (workspace) => workspace.glob(query)), values.json)
}
