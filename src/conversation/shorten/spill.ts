import { constants } from 'node:fs'
import { open } from 'node:fs/promises'

/** How far from the end of a file the host's text is looked for. A job that still runs may have written more. */
const REACH_BYTES = 4 * 2 ** 20
/** A host that polls a stream keeps far more than this after each gap. */
const MIN_RUN_BYTES = 4096

export interface Spill {
  size: number
  /** Where the text that the host kept ends. */
  tailEnd: number
}

/** Where `text` ends in `stream`, if it is made of long runs of it, in order. */
function endOfRuns(stream: Buffer, text: Buffer, runBytes: number): number | undefined {
  let end: number | undefined
  let [left, before] = [text.length, stream.length]
  while (left > 0) {
    const run = text.subarray(Math.max(0, left - runBytes), left)
    before = stream.subarray(0, before).lastIndexOf(run)
    if (before < 0) return undefined
    end ??= before + run.length
    left -= run.length
    while (left > 0 && text[left - 1] === stream[before - 1]) [left, before] = [left - 1, before - 1]
  }
  return end ?? stream.length
}

/**
 * Checks that `file` is the stream whose end the host kept as `tail`. It is not if the command ran on another machine,
 * or if the file has been removed or replaced since. With `gaps`, the host may have missed parts within `tail`.
 */
export async function findSpill(
  file: string | undefined,
  tail: string,
  { gaps = false } = {},
): Promise<Spill | undefined> {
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
    const end = endOfRuns(buffer, Buffer.from(anchor), gaps ? MIN_RUN_BYTES : Infinity)
    return end === undefined ? undefined : { size: stat.size, tailEnd: start + end }
  } finally {
    await handle.close()
  }
}
