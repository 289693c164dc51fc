import { open } from 'node:fs/promises'
import { estimateTokens } from '../../tokens/estimate.js'
import type { Source } from '../types.js'

const STDERR_HEADING = '[stderr]\n'
/** Tokens in a larger text are estimated from this many evenly spread samples. */
const SAMPLES = 64
const SAMPLE_SIZE = 8 * 1024
/** For output that was never read. Prose takes about four bytes a token, and command output fewer. */
const BYTES_PER_TOKEN = 4

export function sizeOf(source: Source | undefined): number {
  if (source === undefined) return 0
  if (typeof source === 'string') return Buffer.byteLength(source)
  return source instanceof Uint8Array ? source.length : source.end - source.start
}

/** Estimated tokens, in a time that does not grow with the size. */
export function tokensIn(source: Source = ''): number {
  if (typeof source !== 'string' && !(source instanceof Uint8Array)) return Math.ceil(sizeOf(source) / BYTES_PER_TOKEN)
  const tokensAt = (start: number, size: number): number =>
    estimateTokens(
      typeof source === 'string'
        ? source.slice(start, start + size)
        : new TextDecoder().decode(source.subarray(start, start + size)),
    )
  if (source.length <= SAMPLES * SAMPLE_SIZE) return tokensAt(0, source.length)
  const stride = Math.floor(source.length / SAMPLES)
  let tokens = 0
  for (let sample = 0; sample < SAMPLES; sample++) tokens += tokensAt(sample * stride, SAMPLE_SIZE)
  return Math.round((tokens * stride) / SAMPLE_SIZE)
}

/** Returns how many bytes it wrote at `offset`. */
async function copyInto(target: Buffer, offset: number, source: Source): Promise<number> {
  const size = sizeOf(source)
  if (typeof source === 'string') target.write(source, offset)
  else if (source instanceof Uint8Array) target.set(source, offset)
  else {
    const handle = await open(source.file)
    try {
      for (let done = 0; done < size; ) {
        const { bytesRead } = await handle.read(target, offset + done, size - done, source.start + done)
        if (bytesRead === 0) throw new Error(`${source.file} is shorter than it was`)
        done += bytesRead
      }
    } finally {
      await handle.close()
    }
  }
  return size
}

/** The original as it is stored: `output`, then any `stderr` under a `[stderr]` line. */
export async function readOriginal(output: Source, stderr?: Source): Promise<Buffer> {
  const hasStderr = stderr !== undefined && sizeOf(stderr) > 0
  if (!hasStderr && output instanceof Uint8Array) return Buffer.from(output.buffer, output.byteOffset, output.length)
  const bytes = Buffer.allocUnsafe(sizeOf(output) + 1 + STDERR_HEADING.length + sizeOf(stderr))
  let size = await copyInto(bytes, 0, output)
  if (hasStderr) {
    size += bytes.write(size > 0 && bytes[size - 1] !== 10 ? `\n${STDERR_HEADING}` : STDERR_HEADING, size)
    size += await copyInto(bytes, size, stderr)
  }
  return bytes.subarray(0, size)
}
