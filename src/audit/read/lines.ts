import { closeSync, openSync, readSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { pipeline } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import { createGunzip } from 'node:zlib'
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js'
import { blocksOf, framesOf } from '../../base/zstd-frames.js'

/** A longer line is dropped, to bound memory. A message with several large images comes to about a quarter of this. */
export const MAX_LINE_CHARS = 64 * 2 ** 20
const CHUNK_BYTES = 2 ** 16

const ZSTD_MAGIC = 0x28b52ffd
const GZIP_MAGIC = 0x1f8b

/** The compressed bytes are read at once, being few. What they hold is streamed. */
async function* unzstd(path: string, onBytes: (count: number) => void): AsyncGenerator<Uint8Array> {
  for (const frame of framesOf(await readFile(path))) {
    yield* blocksOf(frame)
    onBytes(frame.bytes.length)
    if (frame.torn) throw new Error('unexpected end of file')
  }
}

/** Waiting for a thread to read each chunk takes as long as parsing it. The pause lets a signal through. */
export async function* chunksOf(path: string, onBytes?: (count: number) => void): AsyncGenerator<Buffer> {
  const file = openSync(path, 'r')
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES)
      const size = readSync(file, chunk)
      if (size === 0) return
      onBytes?.(size)
      yield chunk.subarray(0, size)
      await setImmediate()
    }
  } finally {
    closeSync(file)
  }
}

function bytesOf(path: string, head: Buffer, onBytes: (count: number) => void): AsyncIterable<Uint8Array> {
  if (head.readUInt32BE() === ZSTD_MAGIC) return unzstd(path, onBytes)
  const chunks = chunksOf(path, onBytes)
  // A failure reaches the reader through the last stream.
  return head.readUInt16BE() === GZIP_MAGIC ? pipeline(chunks, createGunzip(), () => {}) : chunks
}

/** The lines of a file that starts with `head`, a batch at a time. A line that is too long comes as null. */
export async function* linesOf(
  path: string,
  head: Buffer,
  onBytes: (count: number) => void,
): AsyncGenerator<(string | null)[]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined
  let rest: string | null = ''
  for await (const bytes of bytesOf(path, head, onBytes)) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8')
    const lines: (string | null)[] = decoder.decode(bytes, { stream: true }).split('\n')
    lines[0] = rest === null || rest.length > MAX_LINE_CHARS ? null : rest + lines[0]
    rest = lines.pop() as string | null
    yield lines
  }
  yield [rest]
}
