// Saves switches in `config.json` by editing its text, so that comments and order stay as the user left them.

import { mkdir, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { writeAtomically } from '../base/atomic-write.js'
import type { Feature } from '../base/features.js'
import { JsonDocument } from '../base/json-document.js'
import { configPath, readConfigFile } from './file.js'

/** An edit takes milliseconds, so a lock this old belongs to a process that was killed. */
const STALE_LOCK_MS = 3000

async function withLock(path: string, work: () => Promise<void>): Promise<void> {
  for (;;) {
    try {
      await writeFile(path, '', { flag: 'wx', mode: 0o600 })
      break
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
      const held = await stat(path).catch(() => undefined) // Released in the meantime.
      if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK_MS) await rm(path, { force: true })
      else await sleep(10)
    }
  }
  await work().finally(() => rm(path, { force: true }))
}

/** Changes a switch wherever the file has it: on its own, or under `features`. */
function setSwitch(document: JsonDocument, feature: Feature, on: boolean): void {
  const long = ['features', feature]
  const isShort = typeof document.get([feature]) === 'boolean'
  if (isShort) document.set([feature], on)
  if (document.get(long) !== undefined) document.set(long, on)
  else if (!isShort) document.add(['features'], feature, on)
}

function edit(path: string, features: Feature[], on: boolean): Buffer {
  try {
    const { text, encode } = readConfigFile(path)
    const document = new JsonDocument(text)
    for (const feature of features) setSwitch(document, feature, on)
    return encode(document.text)
  } catch (cause) {
    throw new Error(`${path} was left as it is: ${(cause as Error).message}. Fix that and try again.`, { cause })
  }
}

export async function saveSwitches(home: string, features: Feature[], on: boolean): Promise<void> {
  await mkdir(home, { recursive: true, mode: 0o700 })
  const path = configPath(home)
  await withLock(`${path}.lock`, async () => {
    const bytes = edit(path, features, on)
    // The file may be a link into the user's dotfiles, or not exist yet.
    const target = await realpath(path).catch(() => path)
    await writeAtomically(target, bytes)
  })
}
