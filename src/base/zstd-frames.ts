// A compressed log is a row of Zstandard frames (RFC 8878), one for each batch of lines. Working frame by frame lets a
// repair leave all other bytes as they are.
import { Decompress } from 'fzstd'

const MAGIC = 0xfd2fb528
const MAX_BLOCK_BYTES = 128 * 1024
const RUN_BLOCK = 1
/** The flag of a frame that gives its size in place of a window. */
const ONE_SEGMENT = 0x20

export interface Frame {
  bytes: Buffer
  /** Set if the writer was killed in the middle of it. Only the last frame can be. */
  torn: boolean
  blocks: number
}

function frameAt(log: Buffer, start: number): Frame {
  let blocks = 0
  const upTo = (end: number): Frame => ({ bytes: log.subarray(start, end), torn: end > log.length, blocks })
  if (start + 5 > log.length) return upTo(Number.POSITIVE_INFINITY)
  if (log.readUInt32LE(start) !== MAGIC) throw new Error(`it is damaged at byte ${start}`)
  const flags = log[start + 4]!
  const isOneSegment = (flags & ONE_SEGMENT) !== 0
  const sizeBytes = [isOneSegment ? 1 : 0, 2, 4, 8][flags >> 6]!
  let at = start + 5 + (isOneSegment ? 0 : 1) + [0, 1, 2, 4][flags & 3]! + sizeBytes
  while (at + 3 <= log.length) {
    const block = log.readUIntLE(at, 3)
    at += 3 + (((block >> 1) & 3) === RUN_BLOCK ? 1 : block >> 3)
    blocks++
    if (block & 1) return upTo(at + (flags & 4 ? 4 : 0))
  }
  return upTo(Number.POSITIVE_INFINITY)
}

export function* framesOf(log: Buffer): Generator<Frame> {
  for (let start = 0; start < log.length; ) {
    const frame = frameAt(log, start)
    yield frame
    start += frame.bytes.length
  }
}

/**
 * The frame, declaring no larger a window than its blocks can fill. DSH declares 2 MB for each, most hold a line or
 * two, and the decoder's time goes into allocating and shifting the window.
 */
function withSmallWindow({ bytes, blocks }: Frame): Buffer {
  if (blocks === 0 || bytes[4]! & ONE_SEGMENT) return bytes
  const copy = Buffer.from(bytes)
  copy[5] = Math.min(bytes[5]!, (Math.ceil(Math.log2(blocks * MAX_BLOCK_BYTES)) - 10) << 3)
  return copy
}

/** What a frame holds, a block at a time. Of a torn frame, that is its whole blocks. */
export function* blocksOf(frame: Frame): Generator<Uint8Array> {
  const bytes = withSmallWindow(frame)
  const blocks: Uint8Array[] = []
  const stream = new Decompress((block) => void blocks.push(block))
  for (let start = 0; start < bytes.length; start += MAX_BLOCK_BYTES) {
    const end = start + MAX_BLOCK_BYTES
    stream.push(bytes.subarray(start, end), end >= bytes.length && !frame.torn)
    yield* blocks.splice(0)
  }
}

export function contentOf(frame: Frame): Buffer {
  return Buffer.concat([...blocksOf(frame)])
}

/** A frame that stores `content` uncompressed, because Node 20 has no Zstandard encoder. */
export function storedFrame(content: Buffer): Buffer {
  const header = Buffer.alloc(9)
  header.writeUInt32LE(MAGIC)
  header[4] = ONE_SEGMENT | 0x80 // The size takes four bytes.
  header.writeUInt32LE(content.length, 5)
  const parts: Buffer[] = [header]
  for (let start = 0; start === 0 || start < content.length; start += MAX_BLOCK_BYTES) {
    const block = content.subarray(start, start + MAX_BLOCK_BYTES)
    const blockHeader = Buffer.alloc(3)
    blockHeader.writeUIntLE((block.length << 3) | (start + block.length === content.length ? 1 : 0), 0, 3)
    parts.push(blockHeader, block)
  }
  return Buffer.concat(parts)
}
