/** The largest message that is read from a pipe, from the client or from a server. */
const MAX_MESSAGE_BYTES = 128 << 20

/** Returns a function that takes a stream's chunks and gives the lines that each completes. It throws past the limit. */
export function lineSplitter(): (chunk: Buffer) => string[] {
  let [held, size]: [Buffer[], number] = [[], 0]
  return (chunk) => {
    const end = chunk.lastIndexOf(10)
    size += chunk.length
    if (size > MAX_MESSAGE_BYTES) {
      held = []
      throw new Error(`a message of more than ${MAX_MESSAGE_BYTES >> 20} MB`)
    }
    if (end < 0) {
      held.push(chunk)
      return []
    }
    const text = Buffer.concat([...held, chunk.subarray(0, end)]).toString()
    held = [chunk.subarray(end + 1)]
    size = chunk.length - end - 1
    return text.split('\n')
  }
}
