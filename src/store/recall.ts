// Originals, named by their hash. A file holds the exact bytes and nothing else, so the format version is the folder's
// name. Any number of processes may use one store: nothing here needs a lock.
import { webcrypto } from 'node:crypto'
import { appendFile, mkdir, readFile, stat, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { writeAtomically } from '../base/atomic-write.js'
import { contentId, ID_LENGTH } from '../base/content-id.js'
import { originalsFolder, readSpool } from './spool.js'

/** From this size on, hashing runs off the main thread. SHA-256 takes about a millisecond for it. */
const ASYNC_HASH_BYTES = 1 << 20

class RecallError extends Error {
  override name = 'RecallError'
  constructor(
    readonly code: 'INVALID_ID' | 'GONE' | 'DAMAGED',
    message: string,
  ) {
    super(message)
  }
}

export interface RecallStore {
  /** Resolves with the id once the original is safely stored, and rejects if it is not. */
  put(original: string | Uint8Array, owner?: { conversation?: string }): Promise<string>
  /** The exact bytes, or a `RecallError`. */
  get(id: string): Promise<Buffer>
  /** How many bytes `get` would read: 0 if the original is gone. */
  sizeOf(id: string): Promise<number>
  /** Marks a conversation as live, so that retention spares its originals. A fork takes on those of its `parent`. */
  touch(conversation: string, parent?: string): Promise<void>
}

export function recallFolders(home: string): Record<'originals' | 'conversations' | 'cleaned', string> {
  const base = join(home, 'recall', 'v1')
  return {
    originals: originalsFolder(home),
    conversations: join(base, 'conversations'),
    cleaned: join(base, 'cleaned'),
  }
}

async function idOf(content: string | Uint8Array): Promise<string> {
  if (content.length < ASYNC_HASH_BYTES) return contentId(content)
  const digest = await webcrypto.subtle.digest('SHA-256', typeof content === 'string' ? Buffer.from(content) : content)
  return Buffer.from(digest).toString('hex').slice(0, ID_LENGTH)
}

function parseId(text: string): string {
  const id = text.trim().toLowerCase()
  if (/^[0-9a-f]+$/.test(id) && id.length >= ID_LENGTH && id.length <= 64) return id.slice(0, ID_LENGTH)
  throw new RecallError(
    'INVALID_ID',
    `${JSON.stringify(text.slice(0, 80))} is not a recall id. Use the ${ID_LENGTH} hex digits that follow "recall" in the condensed output.`,
  )
}

export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error
}

export function openRecallStore(home: string): RecallStore {
  const folders = recallFolders(home)
  const listOf = (conversation: string): string => join(folders.conversations, contentId(conversation))

  async function addToList(conversation: string, id: string): Promise<void> {
    await mkdir(folders.conversations, { recursive: true, mode: 0o700 })
    await appendFile(listOf(conversation), `\n${id}`, { mode: 0o600 })
  }

  return {
    async put(original, { conversation } = {}) {
      const id = await idOf(original)
      // Written even if it exists: that repairs a damaged entry and restarts its age.
      const stored = writeAtomically(join(folders.originals, id), original)
      await Promise.all([stored, conversation && addToList(conversation, id)])
      return id
    },

    async get(text) {
      const id = parseId(text)
      const bytes = await readFile(join(folders.originals, id)).catch(ignoreMissing)
      const spooled = bytes ? undefined : readSpool(home, id)
      if (spooled) return spooled
      const advice = 'Do not retry; run the command again if its output is still needed.'
      if (!bytes)
        throw new RecallError('GONE', `No original is stored under ${id}: it expired or was purged. ${advice}`)
      if ((await idOf(bytes)) !== id) throw new RecallError('DAMAGED', `The original ${id} is damaged. ${advice}`)
      return bytes
    },

    async sizeOf(text) {
      return (await stat(join(folders.originals, parseId(text))).catch(ignoreMissing))?.size ?? 0
    },

    async touch(conversation, parent) {
      const now = new Date()
      const known = await utimes(listOf(conversation), now, now).then(() => true, ignoreMissing)
      const inherited = known || !parent ? undefined : await readFile(listOf(parent)).catch(ignoreMissing)
      if (inherited) await appendFile(listOf(conversation), inherited, { mode: 0o600 })
    },
  }
}
