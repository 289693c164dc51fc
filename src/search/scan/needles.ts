// Lays needles and shapes out in memory for the searches in `scan.as.ts`. A needle is probed at its rarest bytes.
import { byteFrequency } from '../pattern/byte-frequency.js'
import { MAX_NEEDLE_BYTES, MAX_SHAPE_BYTES, type Needle, type Shape } from '../pattern/program.js'
import { Address } from './kernel.js'

const HEADER_BYTES = 16
const RECORD_BYTES = HEADER_BYTES + 2 * MAX_NEEDLE_BYTES
/** `findAny` looks at this many neighbouring bytes, with two tables of 16 entries for each. */
const WINDOW = 3
const BUCKETS = 8

export function writeNeedles(memory: Uint8Array, needles: Needle[]): void {
  const tables = memory.subarray(Address.nibbles, Address.nibbles + 32 * WINDOW + 16)
  tables.fill(0).fill(0x0f, 32 * WINDOW)
  needles.forEach((needle, i) => {
    const frequencies = needle.bytes.map(byteFrequency)
    const probes = needles.length === 1 ? rarestPair(needle, frequencies) : [rarestWindow(frequencies)]
    // Padding with ones in both bytes and masks makes whatever follows the needle compare equal.
    const record = memory.subarray(Address.needles + i * RECORD_BYTES).fill(0xff, 0, RECORD_BYTES)
    record.set([needle.bytes.length, ...probes])
    record.set(needle.bytes, HEADER_BYTES)
    record.set(needle.masks, HEADER_BYTES + MAX_NEEDLE_BYTES)
    if (needles.length > 1) addToBucket(tables, 1 << (i % BUCKETS), needle, probes[0]!)
  })
}

/** Each of the shape's bytes has a bit in the two tables, the last one the highest. Spare bits accept any byte. */
export function writeShape(memory: Uint8Array, { sets, wide }: Shape): void {
  const spare = MAX_SHAPE_BYTES - sets.length
  const tables = memory.subarray(Address.nibbles, Address.nibbles + 64)
  tables
    .fill((1 << spare) - 1)
    .fill(0x0f, 32)
    .fill(wide ? 0x80 : 0, 48)
  sets.forEach(({ lows, highs }, i) => {
    for (let nibble = 0; nibble < 16; nibble++) {
      tables[nibble]! |= ((lows >> nibble) & 1) << (spare + i)
      tables[16 + nibble]! |= ((highs >> nibble) & 1) << (spare + i)
    }
  })
}

const indexOfLeast = (values: number[]): number => values.indexOf(Math.min(...values))

function rarestPair({ bytes }: Needle, frequencies: number[]): number[] {
  const first = indexOfLeast(frequencies)
  // A neighbour or a repeat of the first probe tells less than its frequency suggests.
  const penalty = (i: number) =>
    i === first ? Infinity : Math.abs(i - first) === 1 || bytes[i] === bytes[first] ? 3 : 1
  return [first, indexOfLeast(frequencies.map((frequency, i) => frequency * penalty(i)))]
}

function rarestWindow(frequencies: number[]): number {
  const starts = frequencies.slice(0, Math.max(1, frequencies.length - WINDOW + 1))
  return indexOfLeast(starts.map((_, i) => frequencies.slice(i, i + WINDOW).reduce((product, each) => product * each)))
}

function addToBucket(tables: Uint8Array, bucket: number, { bytes, masks }: Needle, start: number): void {
  for (let i = 0; i < WINDOW; i++) {
    // Past the end of a short needle, any byte will do.
    const byte = bytes[start + i] ?? 0xff
    const mask = masks[start + i] ?? 0xff
    for (let nibble = 0; nibble < 16; nibble++) {
      if ((nibble | (mask & 15)) === (byte & 15)) tables[32 * i + nibble]! |= bucket
      if ((nibble | (mask >> 4)) === byte >> 4) tables[32 * i + 16 + nibble]! |= bucket
    }
  }
}
