// Finds the rarest run of character classes that every match holds, for a pattern such as `[A-Z]{3}\d` that has no
// literal to search for.
import { byteFrequency, runFrequency } from './byte-frequency.js'
import { MAX_SHAPE_BYTES, type NibbleSet, type Shape } from './program.js'
import { clip, type Range, type Tree } from './tree.js'

interface Place extends NibbleSet {
  wide: boolean
}

/** One place for each character of a match. Undefined is a gap of any length. */
type Spelling = (Place | undefined)[]

/** Only so much of a pattern is looked at, which also keeps nested repeats from multiplying. */
const MAX_PLACES = 64
/** A guess at the share of bytes above ASCII. Where they are common, the scanner gives up on the shape. */
const WIDE_RATE = 1 / 2000
const GAP: Spelling = [undefined]

function placeOf(bytes: Range[], wide = false): Place {
  const place = { lows: 0, highs: 0, wide }
  for (const [low, high] of bytes) {
    for (let byte = low; byte <= high; byte++) {
      place.lows |= 1 << (byte & 15)
      place.highs |= 1 << (byte >> 4)
    }
  }
  return place
}

const capped = (places: Spelling): Spelling =>
  places.length > MAX_PLACES ? [...places.slice(0, MAX_PLACES), undefined] : places

function spell(tree: Tree): Spelling {
  switch (tree.kind) {
    case 'literal':
      return capped([...tree.bytes.subarray(0, MAX_PLACES + 1)].map((byte) => placeOf([[byte, byte]])))
    case 'class': {
      const { unicode, ranges } = tree
      return [unicode ? placeOf(clip(ranges, 0, 0x7f), (ranges.at(-1)?.[1] ?? 0) > 0x7f) : placeOf(ranges)]
    }
    case 'look':
    case 'mark':
      return []
    case 'repeat': {
      const count = Math.min(tree.min, MAX_SHAPE_BYTES)
      const copies = Array<Spelling>(count).fill(spell(tree.body)).flat()
      // The same copies follow what is before the repeat, and lead up to what is after it.
      return capped(count === tree.max ? copies : [...copies, undefined, ...copies])
    }
    case 'concat':
      return capped(tree.parts.flatMap(spell))
    case 'either':
      return GAP
  }
}

function frequencyOf({ lows, highs }: NibbleSet): number {
  let sum = 0
  for (let byte = 0; byte < 256; byte++)
    if ((lows >> (byte & 15)) & (highs >> (byte >> 4)) & 1) sum += byteFrequency(byte)
  return Math.min(sum, 1)
}

/** With the hits that it is expected to have for each byte of text. */
export function rarestShape(tree: Tree): { shape: Shape; rate: number } | undefined {
  const places = spell(tree)
  const frequencies = places.map((place) => (place ? frequencyOf(place) : 1))
  let best: { shape: Shape; rate: number } | undefined
  for (let start = 0; start < places.length; start++) {
    for (let end = start + 1; end <= start + MAX_SHAPE_BYTES && places[end - 1]; end++) {
      const sets = places.slice(start, end) as Place[]
      const wide = sets.some((set) => set.wide)
      const rate = runFrequency(frequencies.slice(start, end)) + (wide ? WIDE_RATE : 0)
      if (!best || rate < best.rate) best = { shape: { sets, wide }, rate }
    }
  }
  return best
}
