// Tells output that is meant to be read from output that is meant for another program.
import { isUtf8 } from 'node:buffer'

const WINDOW_BYTES = 4096
/** A window with fewer control bytes than this is a log with a stray NUL, or a little damage. */
const MIN_CONTROLS = 8

export function hasUtf16Mark(bytes: Uint8Array): boolean {
  return (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff)
}

/** `bytes` as UTF-8, if they are lines of UTF-16 after a byte order mark. Other data may start with those two bytes. */
export function fromUtf16(bytes: Uint8Array): Buffer | undefined {
  if (!hasUtf16Mark(bytes)) return undefined
  try {
    // As a stream, so that a log may stop in the middle of a character.
    const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-16be', { fatal: true }).decode(bytes, {
      stream: true,
    })
    return text.includes('\n') ? Buffer.from(text) : undefined
  } catch {
    return undefined
  }
}

/** Bell to carriage return, and escape, are what a terminal is sent. */
const isControl = (byte: number): boolean => byte < 7 || (byte > 13 && byte < 32 && byte !== 27)

/** Whether some part has many control bytes for its lines, as compressed data, archives and `find -print0` have. */
export function isBinary(given: Uint8Array): boolean {
  const bytes = fromUtf16(given) ?? given
  if (!Buffer.prototype.includes.call(bytes, 0) && isUtf8(bytes)) return false
  for (let start = 0; start < bytes.length; start += WINDOW_BYTES) {
    let [controls, lines] = [0, 0]
    for (let at = start, end = Math.min(start + WINDOW_BYTES, bytes.length); at < end; at++) {
      if (bytes[at] === 10) lines++
      else if (isControl(bytes[at]!)) controls++
    }
    if (controls >= MIN_CONTROLS && controls * 2 >= lines) return true
  }
  return false
}
