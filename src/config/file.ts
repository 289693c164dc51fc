// Reads settings files as editors save them: UTF-8 or UTF-16, with comments and trailing commas.
import { isUtf8 } from 'node:buffer'
import { lstatSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { stripComments } from 'jsonc-parser'
import { parseJsonc } from '../base/jsonc.js'

const MAX_FILE_BYTES = 4 << 20
const BOM = '\uFEFF'

export interface ConfigFile {
  /** Without the BOM. Empty if there is no file. */
  text: string
  /** The bytes of edited text: UTF-8, with a BOM if the file was that already. */
  encode(text: string): Buffer
}

export interface ParsedFile {
  text: string
  /** As far as it can be made out. */
  value: unknown
  /** The first place that could not be read. */
  fault?: string | undefined
}

export function configPath(home: string): string {
  return join(home, 'config.json')
}

/** Nothing if there is no file. */
function readBytes(path: string): Buffer | undefined {
  try {
    const stat = statSync(path)
    if (!stat.isFile()) throw new Error('it is not a regular file')
    if (stat.size > MAX_FILE_BYTES) throw new Error(`it is larger than ${MAX_FILE_BYTES >> 20} MB`)
    return readFileSync(path)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined
    throw error
  }
}

/** WHATWG's "decode", in which a BOM outranks the label. The label keeps UTF-16 that lacks one readable. */
function decode(bytes: Buffer): string {
  return legacyHookDecode(bytes, ['utf-16be', 'utf-16le'][bytes.indexOf(0)] ?? 'utf-8')
}

/** Where `text` first stands for bytes that did not decode. Valid UTF-8 may hold U+FFFD by right. */
function undecoded(text: string, bytes: Buffer): string | undefined {
  const at = text.indexOf('\uFFFD')
  if (at < 0 || isUtf8(bytes)) return undefined
  const lines = text.slice(0, at).split(/\r\n|\r|\n/)
  return `line ${lines.length}, column ${lines.at(-1)!.length + 1}: bytes that are not valid text (save the file as UTF-8)`
}

/** A file that is to be edited, or that is not JSON. Throws if it exists and any of it cannot be read. */
export function readConfigFile(path: string): ConfigFile {
  const bytes = readBytes(path) ?? Buffer.alloc(0)
  const text = decode(bytes)
  const fault = undecoded(text, bytes)
  if (fault) throw new Error(fault)
  const mark = bytes.toString('utf8', 0, 3) === BOM ? BOM : ''
  return { text, encode: (edited) => Buffer.from(mark + edited) }
}

/** A file that is only read, so that its comments may be in any code page. Throws if it exists and cannot be opened. */
export function parseConfigFile(path: string): ParsedFile {
  const bytes = readBytes(path)
  if (!bytes) {
    if (isLink(path)) throw new Error('it is a link to a file that does not exist')
    return { text: '', value: undefined }
  }
  const text = decode(bytes)
  const { value, fault } = parseJsonc(text)
  return { text, value, fault: (text.includes('\uFFFD') && undecoded(stripComments(text, ' '), bytes)) || fault }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink()
  } catch {
    return false // Nothing has that name.
  }
}

/**
 * Whether a file may have been meant to hold one of `words`. An escape or a byte that did not decode could hide one,
 * and so could text that is garbled: outside its strings and comments, JSON is plain ASCII.
 */
export function mayMention({ text }: ParsedFile, words: RegExp): boolean {
  const code = stripComments(text)
  return words.test(text) || /\\u|\uFFFD/.test(code) || /[^\t\r\n -~]/.test(code.replace(/"[^"\0\n]*"/g, ''))
}
