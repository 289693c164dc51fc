import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs'

/** The last line within the last `maxBytes` of a file that holds all of `needles`. Its start may be cut off. */
export function lastLineWith(file: string, needles: string[], maxBytes: number): string | undefined {
  let fd: number | undefined
  try {
    fd = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK)
    const { size } = fstatSync(fd)
    const bytes = Buffer.allocUnsafe(Math.min(size, maxBytes))
    const text = bytes.toString('utf8', 0, readSync(fd, bytes, 0, bytes.length, size - bytes.length))
    return text.split('\n').findLast((line) => needles.every((needle) => line.includes(needle)))
  } catch {
    return undefined // A file that cannot be read holds no such line.
  } finally {
    if (fd !== undefined) closeSync(fd)
  }
}
