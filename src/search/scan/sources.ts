/** Reads the next bytes of a file into `into` at `offset`, and returns how many: 0 at the end. */
export type Read = (into: Uint8Array, offset: number, length: number) => number

const RAW_CHUNK_BYTES = 1 << 15

export function readFromBytes(bytes: Uint8Array): Read {
  let position = 0
  return (into, offset, length) => {
    const piece = position === 0 && bytes.length <= length ? bytes : bytes.subarray(position, position + length)
    into.set(piece, offset)
    position += piece.length
    return piece.length
  }
}

/**
 * Reads UTF-16 as UTF-8: first `head`, which is what has been read past the byte order mark, then the rest from `read`.
 * As in ripgrep, a second mark is dropped too and broken code units become U+FFFD.
 */
export function readUtf16(encoding: string, head: Uint8Array, read: Read): Read {
  const decoder = new TextDecoder(encoding)
  const raw = new Uint8Array(RAW_CHUNK_BYTES)
  let decoded = readFromBytes(Buffer.from(decoder.decode(head, { stream: true })))
  let ended = false
  return (into, offset, length) => {
    for (;;) {
      const count = decoded(into, offset, length)
      if (count > 0 || ended) return count
      const rawCount = read(raw, 0, raw.length)
      ended = rawCount === 0
      decoded = readFromBytes(Buffer.from(decoder.decode(raw.subarray(0, rawCount), { stream: !ended })))
    }
  }
}
