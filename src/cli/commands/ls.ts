import { parseFlags, print, UsageError, wholeNumber } from '../command.js'
import { REMOTE_HELP, withWorkspace } from '../workspace.js'

export const help = `Usage: winnow ls [OPTIONS] [PATH]

Lists a folder in alphabetical order, with dotfiles, and with "/" after each folder.

  --limit N       Print only the first N
  --json          Print { entries: [{ name, type }], total }
  --remote PLACE  ${REMOTE_HELP}`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    limit: { type: 'string' },
    json: { type: 'boolean' },
    remote: { type: 'string' },
  })
  if (positionals.length > 1) throw new UsageError('give one folder.')
  const query = { path: positionals[0], limit: wholeNumber('--limit', values.limit) ?? Infinity }
  const result = await withWorkspace(values.remote, (workspace) => workspace.ls(query))
  const lines = result.entries.map(({ name, type }) => `${name}${type === 'directory' ? '/' : ''}\n`)
  await print(values.json ? `${JSON.stringify(result)}\n` : lines.join(''))
  return 0
}
