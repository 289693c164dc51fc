import { LIVE_DAYS, purge } from '../../commands/purge.js'
import { winnowHome } from '../../config/home.js'
import { parseFlags, print, UsageError, wholeNumber } from '../command.js'

export const help = `Usage: winnow purge [--all] [--older-than DAYS] [--ledger] [--dry-run] [--json]

Deletes stored originals, except those of conversations used in the last ${LIVE_DAYS} days.
Settings and rules are never deleted.

  --all               Delete the originals of those conversations too, and cached embeddings
  --older-than DAYS   Only originals of at least this age
  --ledger            Also delete the whole record of savings
  --dry-run           Say what would go, and delete nothing
  --json              Print { removed, kept, live }`

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    all: { type: 'boolean' },
    'older-than': { type: 'string' },
    ledger: { type: 'boolean' },
    'dry-run': { type: 'boolean' },
    json: { type: 'boolean' },
  })
  if (positionals.length > 0) throw new UsageError(`unexpected argument "${positionals[0]}".`)
  const { data, text } = await purge(winnowHome(), {
    all: values.all ?? false,
    olderThanDays: wholeNumber('--older-than', values['older-than']) ?? 0,
    withLedger: values.ledger ?? false,
    dryRun: values['dry-run'] ?? false,
  })
  await print(`${values.json ? JSON.stringify(data) : text}\n`)
  return 0
}
