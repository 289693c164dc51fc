import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { counted, megabytes } from '../../base/text.js'
import { winnowHome } from '../../config/home.js'
import { cleanStore, DAY_MS, LIVE_DAYS, type Tally } from '../../store/retention.js'
import { parseFlags, print, UsageError, wholeNumber } from '../command.js'

export const help = `Usage: winnow purge [--all] [--older-than DAYS] [--ledger] [--dry-run] [--json]

Deletes stored originals, except those of conversations used in the last ${LIVE_DAYS} days.
Settings and rules are never deleted.

  --all               Delete the originals of those conversations too, and cached embeddings
  --older-than DAYS   Only originals of at least this age
  --ledger            Also delete the whole record of savings
  --dry-run           Say what would go, and delete nothing
  --json              Print { removed, kept, live }`

function describe({ count, bytes }: Tally): string {
  return `${counted(count, 'original')} (${megabytes(bytes)})`
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseFlags(args, {
    all: { type: 'boolean' },
    'older-than': { type: 'string' },
    ledger: { type: 'boolean' },
    'dry-run': { type: 'boolean' },
    json: { type: 'boolean' },
  })
  if (positionals.length > 0) throw new UsageError(`unexpected argument "${positionals[0]}".`)
  const home = winnowHome()
  const dryRun = values['dry-run']
  const maxAgeMs = (wholeNumber('--older-than', values['older-than']) ?? 0) * DAY_MS
  const cleaned = await cleanStore(home, { maxAgeMs, maxBytes: Infinity, includeLive: values.all, dryRun })
  const folders = [...(values.ledger ? ['ledger'] : []), ...(values.all ? ['embeddings'] : [])]
  if (!dryRun) for (const folder of folders) await rm(join(home, folder), { recursive: true, force: true })

  const lines = [
    `${dryRun ? 'Would delete' : 'Deleted'} ${describe(cleaned.removed)}${values.ledger ? ' and the ledger' : ''}.`,
    cleaned.kept.count > 0 && `Kept ${describe(cleaned.kept)}.`,
    cleaned.live > 0 && `Live conversations still use ${cleaned.live}; --all deletes those too.`,
  ]
  await print(`${values.json ? JSON.stringify(cleaned) : lines.filter(Boolean).join(' ')}\n`)
  return 0
}
