import { stat, writeFile } from 'node:fs/promises'
import { ignoreMissing, type RecallStore, recallFolders } from './recall.js'

const INTERVAL_MS = 3_600_000

export interface StoreLimits {
  maxAgeDays: number
  maxMegabytes: number
}

/** Applies the limits, unless some process has done so within the hour. */
export async function cleanIfDue(home: string, limits: StoreLimits): Promise<void> {
  const { cleaned } = recallFolders(home)
  const last = await stat(cleaned).catch(ignoreMissing)
  if (last && Math.abs(Date.now() - last.mtimeMs) < INTERVAL_MS) return
  await writeFile(cleaned, new Date().toISOString(), { mode: 0o600 }).catch(ignoreMissing)
  const { cleanStore, DAY_MS } = await import('./retention.js')
  const policy = { maxAgeMs: limits.maxAgeDays * DAY_MS, maxBytes: limits.maxMegabytes * 2 ** 20, graceMs: INTERVAL_MS }
  await cleanStore(home, policy)
}

/** A store that runs `upkeep` in the background after it has grown. */
export function withUpkeep(store: RecallStore, upkeep: () => void): RecallStore {
  return {
    ...store,
    async put(original, owner) {
      const id = await store.put(original, owner)
      upkeep()
      return id
    },
  }
}
