// What the index tells a scan thread about the files that it could not rule out.

export interface Plan {
  /** One `Shortcut` after another. */
  numbers: Float64Array
  /** The text of cached files. */
  cache: Uint8Array
}

/**
 * The layout of one file's numbers. `cachedAt` is negative for a file that must be read. Each range is a start (in
 * the cached text or in the file), a length and the number of its first line. With none, the whole file is searched.
 */
export const Shortcut = { cachedAt: 0, size: 1, ctimeMs: 2, rangeCount: 3, ranges: 4, rangeLength: 3 } as const

/** Copies to or from shared memory. `set` would do that a byte at a time, while `fill` is a plain `memcpy`. */
export function copyShared(source: Uint8Array, target: Buffer, at: number): void {
  if (source.length > 0) target.fill(source, at, at + source.length)
}
