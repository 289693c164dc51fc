// Writes a file of the user's, so that it keeps its links, owner and mode, and a full disk leaves it as it was.
import { accessSync, constants, lstatSync, realpathSync, statSync } from 'node:fs'
import { appendFile, chmod, truncate, writeFile } from 'node:fs/promises'
import { writeAtomically } from '../../base/atomic-write.js'

/** The file is a mount of its own, as in a container, or its folder is closed to writing. */
const NOT_REPLACEABLE: unknown[] = ['EBUSY', 'EACCES', 'EPERM', 'EROFS']

/** The file grows before any of its bytes change, since growing is the step that needs room. */
async function overwrite(file: string, oldSize: number, bytes: Buffer): Promise<void> {
  try {
    await appendFile(file, bytes.subarray(oldSize), { mode: 0o600 })
  } catch (error) {
    await truncate(file, oldSize).catch(() => {}) // It could not be opened, so it has not grown.
    throw error
  }
  await writeFile(file, bytes, { flag: 'r+' })
  await truncate(file, bytes.length)
}

/** In one step where that keeps the file's identity, and otherwise in place. On Windows that is always, for its ACL. */
export async function writeUserFile(file: string, bytes: Buffer): Promise<void> {
  if (!lstatSync(file, { throwIfNoEntry: false })) return writeAtomically(file, bytes)
  const stat = statSync(file, { throwIfNoEntry: false })
  if (stat?.nlink !== 1 || stat.uid !== process.getuid?.() || stat.gid !== process.getgid?.()) {
    return overwrite(file, stat?.size ?? 0, bytes)
  }
  const target = realpathSync(file)
  // A rename would get past a file that the user made read-only.
  accessSync(target, constants.W_OK)
  try {
    await writeAtomically(target, bytes)
  } catch (error) {
    if (!NOT_REPLACEABLE.includes((error as NodeJS.ErrnoException).code)) throw error
    return overwrite(target, stat.size, bytes)
  }
  await chmod(target, stat.mode)
}
