import { randomBytes } from 'node:crypto'
import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'

export const TEMP_SUFFIX = '.tmp'

/** Replaces `path` in one step, so that a killed writer never exposes part of a file. Private to the user by default. */
export async function writeAtomically(path: string, content: string | Uint8Array, mode = 0o600): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
  const temp = `${path}.${randomBytes(6).toString('hex')}${TEMP_SUFFIX}`
  try {
    await writeFile(temp, content, { flag: 'wx', mode })
    await rename(temp, path)
  } catch (error) {
    // The first error is the one to report. Retention sweeps a temp file that stays behind.
    await rm(temp, { force: true }).catch(() => {})
    throw error
  }
}
