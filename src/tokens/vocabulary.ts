// A Bloom filter of about 52,000 common tokens. A list of them would be ten times the size, and a hook would have to
// index it at every call. One rare word in ten passes for a common one, which the prices allow for.
import { VOCABULARY_BITS } from './vocabulary-bits.js'

/** The filter has two to the power of this many bits. */
export const PLACE_BITS = 18

const filter = Buffer.from(VOCABULARY_BITS, 'base64')

export function hashOf(text: string, start: number, end: number): number {
  let hash = 0
  for (let at = start; at < end; at++) hash = ((hash << 7) | (hash >>> 25)) ^ text.charCodeAt(at)
  return hash ^ (hash >>> 15)
}

/** The two bits of a text lie at the top bits of its hash times each of these. */
export const SALTS = [0x9e3779b1 | 0, 0x85ebca6b | 0] as const

/** Whether `text` from `start` up to `end` is one common token. */
export function isCommon(text: string, start: number, end: number): boolean {
  const hash = hashOf(text, start, end)
  const first = Math.imul(hash, SALTS[0]) >>> (32 - PLACE_BITS)
  const second = Math.imul(hash, SALTS[1]) >>> (32 - PLACE_BITS)
  return ((filter[first >> 3]! >> (first & 7)) & (filter[second >> 3]! >> (second & 7)) & 1) === 1
}
