import { parseFlags, UsageError, wholeNumber } from '../command.js'
import { printPaths, REMOTE_HELP, withWorkspace } from '../workspace.js'

export const help = `Usage: winnow find [OPTIONS] PATTERN [PATH]

Finds files and folders by a glob, leaving out what is ignored. Without "/" the glob matches names at any depth, and
with one it is anchored at PATH. It ignores case unless it has a capital. Quote it, so that the shell leaves it alone.
The exit code is 0 if there are any, 1 if not and 2 for an error.

  -t, --type TYPE     Only a file (f) or a directory (d)
      --hidden        Find hidden entries too
      --no-ignore     Find ignored entries too
      --limit N       Print only the first N
      --json          Print { paths, total, skipped }
      --remote PLACE  ${REMOTE_HELP}`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    type: { type: 'string', short: 't' },
    hidden: { type: 'boolean' },
    'no-ignore': { type: 'boolean' },
    limit: { type: 'string' },
    json: { type: 'boolean' },
    remote: { type: 'string' },
  })
  const [pattern, path] = positionals
  if (pattern === undefined) throw new UsageError("give a pattern, such as '*.ts'.")
  if (positionals.length > 2) throw new UsageError('too many arguments. If the shell expanded the pattern, quote it.')
  const type = (['file', 'directory'] as const).find((name) => values.type === name || values.type === name[0])
  if (values.type !== undefined && !type) throw new UsageError(`--type takes file or directory, not "${values.type}".`)
  const limit = wholeNumber('--limit', values.limit) ?? Infinity

  const query = { pattern, path, type, hidden: values.hidden, noIgnore: values['no-ignore'], limit }
  return printPaths('find', await withWorkspace(values.remote, (workspace) => workspace.find(query)), values.json)
}
