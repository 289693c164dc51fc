// Any process may clean the store at any time, so a file that has vanished is normal here.
import { readdir, readFile, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { TEMP_SUFFIX } from '../base/atomic-write.js'
import { counted, errorMessage } from '../base/text.js'
import { ignoreMissing, recallFolders } from './recall.js'

const HOUR_MS = 3_600_000
export const DAY_MS = 24 * HOUR_MS
/** A conversation that was used this recently counts as live. */
export const LIVE_DAYS = 7

export interface RetentionPolicy {
  maxAgeMs: number
  maxBytes: number
  /** Originals younger than this stay whatever the size, because some command has just named them. */
  graceMs?: number
  /** Whether the originals of live conversations go too. */
  includeLive?: boolean
  dryRun?: boolean
}

export interface Tally {
  count: number
  bytes: number
}

export interface Cleaned {
  removed: Tally
  kept: Tally
  /** How many of those kept belong to live conversations. */
  live: number
}

interface Entry {
  name: string
  path: string
  bytes: number
  modified: number
}

async function entriesOf(folder: string): Promise<Entry[]> {
  const entries: Entry[] = []
  for (const name of (await readdir(folder).catch(ignoreMissing)) ?? []) {
    const path = join(folder, name)
    const info = await stat(path).catch(ignoreMissing)
    if (info?.isFile()) entries.push({ name, path, bytes: info.size, modified: info.mtimeMs })
  }
  return entries.sort((a, b) => a.modified - b.modified)
}

/** Removes a file unless it was written again since it was listed. Moving it aside first closes the race. */
async function removeUnlessRenewed({ path, modified }: Entry): Promise<void> {
  const aside = `${path}.${process.pid}${TEMP_SUFFIX}`
  try {
    await rename(path, aside)
    if ((await stat(aside)).mtimeMs > modified) await rename(aside, path)
    else await rm(aside)
  } catch (error) {
    ignoreMissing(error as NodeJS.ErrnoException)
  }
}

/** A file that cannot go, as one that is held open on Windows, must not keep all the later ones. */
async function removeAll(entries: Entry[]): Promise<void> {
  const faults: unknown[] = []
  for (const entry of entries) await removeUnlessRenewed(entry).catch((error) => faults.push(error))
  if (faults.length === 0) return
  const [cause] = faults
  const advice = 'Close the program that uses it, or make its folder writable.'
  throw new Error(`${counted(faults.length, 'file')} could not be deleted (${errorMessage(cause)}). ${advice}`, {
    cause,
  })
}

async function liveIds(lists: Entry[], now: number): Promise<Set<string>> {
  const ids = new Set<string>()
  for (const { path, modified } of lists) {
    if (now - modified > LIVE_DAYS * DAY_MS) continue
    for (const id of (await readFile(path, 'utf8').catch(ignoreMissing))?.split('\n') ?? []) ids.add(id)
  }
  return ids
}

function tally(entries: Entry[]): Tally {
  return { count: entries.length, bytes: entries.reduce((sum, { bytes }) => sum + bytes, 0) }
}

/** Removes originals by age and then, oldest first, by total size. */
export async function cleanStore(home: string, policy: RetentionPolicy, now = Date.now()): Promise<Cleaned> {
  const folders = recallFolders(home)
  const files = await entriesOf(folders.originals)
  const lists = await entriesOf(folders.conversations)
  const live = policy.includeLive ? new Set<string>() : await liveIds(lists, now)
  // A file's time can be a little ahead of the clock.
  const age = ({ modified }: Entry): number => Math.max(0, now - modified)

  const originals = files.filter(({ name }) => !name.endsWith(TEMP_SUFFIX))
  const removed: Entry[] = []
  const kept: Entry[] = []
  let { bytes } = tally(originals)
  for (const entry of originals) {
    const spared = live.has(entry.name) || age(entry) < (policy.graceMs ?? 0)
    const goes = !spared && (age(entry) >= policy.maxAgeMs || bytes > policy.maxBytes)
    if (goes) bytes -= entry.bytes
    ;(goes ? removed : kept).push(entry)
  }

  const listAgeMs = policy.includeLive ? policy.maxAgeMs : Math.max(policy.maxAgeMs, LIVE_DAYS * DAY_MS)
  const leftovers = [
    ...files.filter((entry) => entry.name.endsWith(TEMP_SUFFIX) && age(entry) > HOUR_MS),
    ...lists.filter((entry) => age(entry) >= listAgeMs),
  ]
  if (!policy.dryRun) await removeAll([...removed, ...leftovers])
  return { removed: tally(removed), kept: tally(kept), live: kept.filter(({ name }) => live.has(name)).length }
}
