import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { counted, megabytes } from '../base/text.js'
import { type Cleaned, cleanStore, DAY_MS, type Tally } from '../store/retention.js'

export { LIVE_DAYS } from '../store/retention.js'

export interface PurgeOptions {
  /** The originals of live conversations too, and cached embeddings. */
  all: boolean
  olderThanDays: number
  withLedger: boolean
  dryRun: boolean
}

function describe({ count, bytes }: Tally): string {
  return `${counted(count, 'original')} (${megabytes(bytes)})`
}

/** Deletes stored originals, and says what went. */
export async function purge(
  home: string,
  { all, olderThanDays, withLedger, dryRun }: PurgeOptions,
): Promise<{ data: Cleaned; text: string }> {
  const data = await cleanStore(home, {
    maxAgeMs: olderThanDays * DAY_MS,
    maxBytes: Infinity,
    includeLive: all,
    dryRun,
  })
  const folders = [...(withLedger ? ['ledger'] : []), ...(all ? ['embeddings'] : [])]
  if (!dryRun) for (const folder of folders) await rm(join(home, folder), { recursive: true, force: true })
  const sentences = [
    `${dryRun ? 'Would delete' : 'Deleted'} ${describe(data.removed)}${withLedger ? ' and the ledger' : ''}.`,
    data.kept.count > 0 && `Kept ${describe(data.kept)}.`,
    data.live > 0 && `Live conversations still use ${data.live}; --all deletes those too.`,
  ]
  return { data, text: sentences.filter(Boolean).join(' ') }
}
