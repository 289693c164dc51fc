// Replaces one log with its mended form. At every moment the log is whole, either as it was or as it should be.
import { createHash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { open, readdir, readFile, realpath, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { mendLog } from './mend.js'

const TEMP_SUFFIX = '.winnow-tmp'

/** Writes `path` in one step, flushed to the disk, with the owner, mode and times of `like`. `check` may still refuse. */
async function writeLike(path: string, bytes: Buffer, like: Stats, check?: () => Promise<void>): Promise<void> {
  const temp = `${path}.${process.pid}${TEMP_SUFFIX}`
  const file = await open(temp, 'wx', 0o600)
  try {
    await file.writeFile(bytes)
    if (process.getuid?.() === 0) await file.chown(like.uid, like.gid)
    await file.chmod(like.mode)
    await file.utimes(like.atime, like.mtime)
    await file.sync()
    await file.close()
    await check?.()
    await rename(temp, path)
  } finally {
    await file.close()
    await rm(temp, { force: true })
  }
}

/** Resolves with the path of the backup, or with nothing if the log needs no repair. */
export async function repairLog(log: string): Promise<string | undefined> {
  const path = await realpath(log)
  const before = await stat(path)
  const original = await readFile(path)
  const { bytes, records } = mendLog(log, original)
  if (records === 0) return undefined

  // What an interrupted repair left.
  for (const name of await readdir(dirname(path))) if (name.endsWith(TEMP_SUFFIX)) await rm(join(dirname(path), name))
  // Named by its content, so that a later repair never overwrites an earlier backup.
  const backup = `${path}.${createHash('sha256').update(original).digest('hex').slice(0, 8)}.bak`
  await writeLike(backup, original, before)
  await writeLike(path, bytes, before, async () => {
    const now = await stat(path)
    if (now.size !== original.length || now.mtimeMs !== before.mtimeMs) {
      throw new Error('another program wrote to it during the repair')
    }
  })
  return backup
}
