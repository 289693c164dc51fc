// Reads `config.json` as editors save it: any common encoding and line ending, with comments and trailing commas.
import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

const MAX_FILE_BYTES = 4 << 20
const BOM = '\uFEFF'

export interface ConfigFile {
  /** Without the BOM. Empty if there is no file. */
  text: string
  /** The bytes of edited text, in the file's own encoding. */
  encode(text: string): Buffer
}

export function configPath(home: string): string {
  return join(home, 'config.json')
}

function decode(bytes: Buffer): ConfigFile {
  const even = bytes.length % 2 === 0
  const bigEndian = even && (bytes[0] === 0xfe || bytes[0] === 0)
  const wide = bigEndian || (even && (bytes[0] === 0xff || bytes[1] === 0))
  // Latin-1 maps each byte to a character, so comments in a legacy code page survive an edit.
  const encoding = wide ? 'utf16le' : isUtf8(bytes) ? 'utf8' : 'latin1'
  const inOrder = (buffer: Buffer): Buffer => (bigEndian ? buffer.swap16() : buffer)
  const whole = inOrder(bytes).toString(encoding)
  const mark = whole.startsWith(BOM) ? BOM : ''
  return { text: whole.slice(mark.length), encode: (text) => inOrder(Buffer.from(mark + text, encoding)) }
}

/** Throws if the file exists and cannot be read. */
export function readConfigFile(path: string): ConfigFile {
  try {
    const stat = statSync(path)
    if (!stat.isFile()) throw new Error('it is not a regular file')
    if (stat.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES >> 20} MB`)
    return decode(readFileSync(path))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT' || code === 'ENOTDIR') return decode(Buffer.alloc(0))
    throw error
  }
}
