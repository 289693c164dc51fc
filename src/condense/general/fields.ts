import { READ_LIMIT } from '../alarm.js'

/** Fields read from one line. Lines that agree this far are taken to be alike. */
export const MAX_FIELDS = 64

const SEPARATOR = 0
const DIGIT = 1
const HEX_LETTER = 2
const LETTER = 3
const PUNCTUATION = 4
const MASK = 0x23
const DASH = 0x2d
const COLON = 0x3a

const ASCII_CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code)
  if (/[\0- ,="':;|()[\]{}]/.test(char)) return SEPARATOR
  if (/\d/.test(char)) return DIGIT
  if (/[a-fx]/i.test(char)) return HEX_LETTER
  return /[a-z]/i.test(char) ? LETTER : PUNCTUATION
})

function classOf(code: number): number {
  if (code < 128) return ASCII_CLASSES[code]!
  const wideSeparator = (code >= 0x3000 && code <= 0x3011) || (code >= 0xff01 && code <= 0xff1f) || code === 0xa0
  if (wideSeparator) return SEPARATOR
  return code >= 0x2000 && code < 0x2c00 ? PUNCTUATION : LETTER
}

/** FNV-1a, cut to 30 bits so that V8 never boxes a hash. */
export function mix(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193) & 0x3fffffff
}

/**
 * The fields of many lines, in flat arrays: this is the hot loop, and it allocates nothing for a field.
 * Fields are split at spaces and at the punctuation of CSV, JSON and `key=value`. Two fields have the same hash when
 * they differ only in numbers, dates, hex ids or the length of a run of dots or dashes.
 */
export class Fields {
  length = 0
  readonly hash: Int32Array
  /** The quantity that the field starts with, or NaN for a word, a date, a version or an id. */
  readonly value: Float64Array
  readonly letters: Uint16Array
  readonly start: Uint16Array
  readonly end: Uint16Array

  constructor(capacity: number) {
    this.hash = new Int32Array(capacity)
    this.value = new Float64Array(capacity)
    this.letters = new Uint16Array(capacity)
    this.start = new Uint16Array(capacity)
    this.end = new Uint16Array(capacity)
  }

  /** The most fields that `text` can add. */
  static bound(text: string): number {
    return Math.min(MAX_FIELDS, (text.length + 1) >> 1)
  }

  append(text: string): void {
    const stop = Math.min(text.length, READ_LIMIT)
    const full = this.length + MAX_FIELDS
    for (let at = 0; at < stop && this.length < full; ) {
      at = classOf(text.charCodeAt(at)) === SEPARATOR ? at + 1 : this.appendField(text, at, stop)
    }
  }

  private appendField(text: string, start: number, stop: number): number {
    let hash = 1
    let letters = 0
    let masked = false
    let punctuation = 0
    let at = start
    while (at < stop) {
      const code = text.charCodeAt(at)
      const kind = classOf(code)
      if (kind === SEPARATOR && !(code === COLON && masked && isDigitAt(text, at + 1))) break
      if (kind === SEPARATOR || kind === PUNCTUATION) {
        // Held back, since between two numbers it is part of one date or version.
        if (punctuation && punctuation !== code) hash = mix(hash, punctuation)
        punctuation = code
        at++
        continue
      }
      const end = endOfRun(text, at, stop)
      const id: boolean =
        isId(text, at, end, masked) || (punctuation === DASH && letters > 0 && isSuffix(text, at, end))
      if (punctuation && !(masked && (id || kind === DIGIT))) {
        hash = mix(hash, punctuation)
        masked = false
      }
      punctuation = 0
      for (; at < end; at++) {
        const char = text.charCodeAt(at)
        const hidden: boolean = id || (char >= 0x30 && char <= 0x39)
        if (!hidden) letters++
        if (!hidden || !masked) hash = mix(hash, hidden ? MASK : char)
        masked = hidden
      }
    }
    const field = this.length++
    this.hash[field] = punctuation ? mix(hash, punctuation) : hash
    this.value[field] = quantity(text, start, at)
    this.letters[field] = letters
    this.start[field] = start
    this.end[field] = at
    return at
  }
}

function isDigitAt(text: string, at: number): boolean {
  return at < text.length && classOf(text.charCodeAt(at)) === DIGIT
}

function endOfRun(text: string, start: number, stop: number): number {
  let at = start
  for (; at < stop; at++) {
    const kind = classOf(text.charCodeAt(at))
    if (kind === SEPARATOR || kind === PUNCTUATION) break
  }
  return at
}

/** Hex with a digit in it, too long to be a word such as `added`, or a later group of a UUID. */
function isId(text: string, start: number, end: number, afterNumber: boolean): boolean {
  if (end - start < 4) return false
  let digit = false
  for (let at = start; at < end; at++) {
    const kind = classOf(text.charCodeAt(at))
    if (kind === LETTER) return false
    digit ||= kind === DIGIT
  }
  return digit || afterNumber || end - start >= 7
}

/** What follows the dash in `req-z` or `req-1k4`: a counter in some base. */
function isSuffix(text: string, start: number, end: number): boolean {
  return end - start <= 2 || (end - start <= 4 && isDigitAt(text, start))
}

/** The value of `12`, `0.5ms` or `31%`. A second number in the field makes it a date, a version or an id. */
function quantity(text: string, start: number, end: number): number {
  if (!isDigitAt(text, start)) return Number.NaN
  let value = 0
  let scale = 0
  let unit = false
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at)
    if (code >= 0x30 && code <= 0x39) {
      if (unit) return Number.NaN
      value = value * 10 + (code - 0x30)
      scale *= 10
    } else if (code === 0x2e && !scale) scale = 1
    else unit = true
  }
  return value / (scale || 1)
}
