import { randomBytes } from 'node:crypto'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

export const TEMP_SUFFIX = '.tmp'

/** Windows refuses to replace a file while a reader or a virus scanner has it open, which is not for long. */
const RETRY_MS = [10, 30, 100, 300]
const HELD_OPEN = ['EPERM', 'EACCES', 'EBUSY']

async function replace(from: string, to: string): Promise<void> {
  for (const delay of process.platform === 'win32' ? RETRY_MS : []) {
    try {
      return await rename(from, to)
    } catch (error) {
      if (!HELD_OPEN.includes((error as NodeJS.ErrnoException).code ?? '')) throw error
      await sleep(delay)
    }
  }
  await rename(from, to)
}

/** Replaces `path` in one step, so that a killed writer never exposes part of a file. Private to the user by default. */
export async function writeAtomically(path: string, content: string | Uint8Array, mode = 0o600): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
  const temp = `${path}.${randomBytes(6).toString('hex')}${TEMP_SUFFIX}`
  try {
    await writeFile(temp, content, { flag: 'wx', mode })
    await replace(temp, path)
  } catch (error) {
    // The first error is the one to report. Retention sweeps a temp file that stays behind.
    await rm(temp, { force: true }).catch(() => {})
    throw error
  }
}
