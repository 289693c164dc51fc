// ripgrep sorts and globs the bytes of a path, and a file name need not be valid UTF-8. So paths travel through the
// engine as strings with one character a byte, and become text only in a result. For ASCII the two are the same.

/** A path or a name with one character for each of its bytes, and `/` between names. */
export type BytePath = string

const NON_ASCII = /[^\x00-\x7f]/

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text)
}

export function toBytePath(text: string): BytePath {
  return isAscii(text) ? text : Buffer.from(text).toString('latin1')
}

/** Invalid UTF-8 reads as U+FFFD. */
export function fromBytePath(path: BytePath): string {
  return isAscii(path) ? path : Buffer.from(path, 'latin1').toString()
}
