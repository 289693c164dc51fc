import { openWorkspace } from '../../search/index.js'
import { parseFlags, print, UsageError, wholeNumber } from '../command.js'

export const help = `Usage: winnow glob [OPTIONS] PATTERN [PATH]

Lists the files that "rg --files -g PATTERN" would. Quote the pattern, so that the shell leaves it alone.
The exit code is 0 if there are any, 1 if not and 2 for an error.

  --hidden       Look in hidden folders too
  --no-ignore    Look in ignored folders too
  --sort ORDER   path (the default), or modified for the oldest first
  --limit N      Print only the first N
  --json         Print { paths, total, skipped }`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    hidden: { type: 'boolean' },
    'no-ignore': { type: 'boolean' },
    sort: { type: 'string', default: 'path' },
    limit: { type: 'string' },
    json: { type: 'boolean' },
  })
  const [pattern, path] = positionals
  const { sort, hidden } = values
  if (pattern === undefined) throw new UsageError("give a pattern, such as '*.ts'.")
  if (positionals.length > 2) throw new UsageError('too many arguments. If the shell expanded the pattern, quote it.')
  if (sort !== 'path' && sort !== 'modified') throw new UsageError(`--sort takes path or modified, not "${sort}".`)
  const limit = wholeNumber('--limit', values.limit) ?? Infinity

  const workspace = await openWorkspace({ root: process.cwd(), index: false, allowOutsideRoot: true })
  try {
    const { paths, total, skipped } = await workspace.glob({
      pattern,
      path,
      hidden,
      noIgnore: values['no-ignore'],
      sort,
      limit,
    })
    await print(
      values.json ? `${JSON.stringify({ paths, total, skipped })}\n` : paths.map((file) => `${file}\n`).join(''),
    )
    for (const entry of skipped) console.error(`winnow glob: ${entry.path}: ${entry.reason}`)
    return skipped.length > 0 ? 2 : total > 0 ? 0 : 1
  } finally {
    await workspace.close()
  }
}
