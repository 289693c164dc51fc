import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'

/** How much of a transcript's end is read. A hook reads it at every call, and what lies further back is shown again. */
const REACH_BYTES = 4 * 2 ** 20

function tailOf(file: string): { bytes: Buffer; isWhole: boolean } {
  const fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)
  try {
    const { size } = fstatSync(fd)
    const bytes = Buffer.allocUnsafe(Math.min(size, REACH_BYTES))
    const length = readSync(fd, bytes, 0, bytes.length, size - bytes.length)
    return { bytes: bytes.subarray(0, length), isWhole: size <= REACH_BYTES }
  } finally {
    closeSync(fd)
  }
}

export interface TranscriptLine {
  /** The line's first characters, which say what it is. Most lines need not be decoded or parsed. */
  head: string
  includes(text: string): boolean
  /** Throws if the line is damaged. */
  parse<T>(): T
}

/** The finished lines of a client's transcript, newest first. Throws if it cannot be read. */
export function* linesFromEnd(file: string): Generator<TranscriptLine> {
  const { bytes, isWhole } = tailOf(file)
  for (let end = bytes.lastIndexOf(10); end > 0; ) {
    const start = bytes.lastIndexOf(10, end - 1) + 1
    if (start === 0 && !isWhole) return
    const line = bytes.subarray(start, end)
    yield {
      head: line.toString('latin1', 0, 200),
      includes: (text) => line.includes(text),
      parse: () => JSON.parse(line.toString()),
    }
    end = start - 1
  }
}
