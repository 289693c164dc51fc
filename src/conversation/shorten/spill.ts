import { constants } from 'node:fs'
import { open } from 'node:fs/promises'

/** How far from the end of a file the host's text is looked for. A job that still runs may have written more. */
const REACH_BYTES = 4 * 2 ** 20

export interface Spill {
  size: number
  /** Where the text that the host kept ends. */
  tailEnd: number
}

/**
 * Checks that `file` is the stream whose end the host kept as `tail`. It is not if the command ran on another machine,
 * or if the file has been removed or replaced since.
 */
export async function findSpill(file: string | undefined, tail: string): Promise<Spill | undefined> {
  if (!file) return undefined
  // Bytes that were not UTF-8, or a character split by the cut, cannot be found again.
  const anchor = tail.split('\uFFFD').findLast((part) => part.trim() !== '') ?? ''
  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => undefined)
  if (!handle) return undefined
  try {
    const stat = await handle.stat()
    if (!stat.isFile()) return undefined
    const start = Math.max(0, stat.size - REACH_BYTES)
    const { buffer } = await handle.read(Buffer.alloc(stat.size - start), 0, stat.size - start, start)
    const at = buffer.lastIndexOf(anchor)
    return at < 0 ? undefined : { size: stat.size, tailEnd: start + at + Buffer.byteLength(anchor) }
  } finally {
    await handle.close()
  }
}
