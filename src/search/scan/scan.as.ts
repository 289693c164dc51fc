// asc: --initialMemory 1
// The scanner's inner loops. `kernel.ts` describes the memory and each function; the addresses here must agree with it.
// Text positions are relative to TEXT. Loads may run up to 128 bytes past the end of a range, but never report from there.

const LANES: usize = 0
const NIBBLES: usize = 64
const CLASSES: usize = 1024
const NEEDLES: usize = 2048
const GRAM_BITS: usize = 0x10000
const GRAMS: usize = 0x20000
const STOP: i32 = 0x200000
const TEXT: usize = 0x210000

// A needle's record: length, the offsets of two probes, then from byte 16 its bytes and from byte 80 its masks.
const NEEDLE_SIZE: usize = 144

// @ts-ignore: decorator
@inline function equalBits(at: i32, wanted: v128): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at, TEXT), wanted))
}

export function indexOf(byte: i32, from: i32, to: i32): i32 {
  const wanted = i8x16.splat(<i8>byte)
  for (let at = from; at < to; at += 32) {
    const bits = equalBits(at, wanted) | (equalBits(at + 16, wanted) << 16)
    if (bits) return at + ctz(bits) < to ? at + ctz(bits) : -1
  }
  return -1
}

export function hasNul(from: i32, to: i32): bool {
  let least = i8x16.splat(1)
  let at = from
  for (; at + 64 <= to; at += 64) {
    const first = i8x16.min_u(v128.load(at, TEXT), v128.load(at, TEXT + 16))
    const second = i8x16.min_u(v128.load(at, TEXT + 32), v128.load(at, TEXT + 48))
    least = i8x16.min_u(least, i8x16.min_u(first, second))
  }
  return !i8x16.all_true(least) || indexOf(0, at, to) >= 0
}

export function lineStart(floor: i32, position: i32): i32 {
  const lineFeed = i8x16.splat(10)
  for (let at = position; at > floor; at -= 16) {
    const bits = i8x16.bitmask(i8x16.eq(v128.load(at, TEXT - 16), lineFeed))
    if (bits) return max(floor, at + 16 - clz(bits))
  }
  return floor
}

export function countLines(from: i32, to: i32): i32 {
  const lineFeed = i8x16.splat(10)
  let count = 0
  let at = from
  for (; at + 32 <= to; at += 32) count += popcnt(equalBits(at, lineFeed) | (equalBits(at + 16, lineFeed) << 16))
  if (at >= to) return count
  const rest = equalBits(at, lineFeed) | (equalBits(at + 16, lineFeed) << 16)
  return count + popcnt(rest & ((1 << (to - at)) - 1))
}

// @ts-ignore: decorator
@inline function needleAt(needle: usize, at: i32, from: i32, to: i32): bool {
  const length = <i32>load<u8>(needle)
  if (at < from || at + length > to) return false
  let i = 0
  for (; i < length; i += 16) {
    const masked = v128.or(v128.load(at + i, TEXT), v128.load(needle + i, 80))
    if (v128.any_true(v128.xor(masked, v128.load(needle + i, 16)))) break
  }
  return i >= length
}

/** Compares two rare bytes of the needle at 32 positions at once, and the whole of it only where both agree. */
export function findOne(from: i32, to: i32): i32 {
  const first = <i32>load<u8>(NEEDLES, 1)
  const second = <i32>load<u8>(NEEDLES, 2)
  const firstByte = v128.load8_splat(NEEDLES + first, 16)
  const firstMask = v128.load8_splat(NEEDLES + first, 80)
  const secondByte = v128.load8_splat(NEEDLES + second, 16)
  const secondMask = v128.load8_splat(NEEDLES + second, 80)
  for (let at = from; at < to; at += 32) {
    const low = v128.and(
      i8x16.eq(v128.or(v128.load(at + first, TEXT), firstMask), firstByte),
      i8x16.eq(v128.or(v128.load(at + second, TEXT), secondMask), secondByte),
    )
    const high = v128.and(
      i8x16.eq(v128.or(v128.load(at + first, TEXT + 16), firstMask), firstByte),
      i8x16.eq(v128.or(v128.load(at + second, TEXT + 16), secondMask), secondByte),
    )
    if (!v128.any_true(v128.or(low, high))) continue
    for (let bits = i8x16.bitmask(low) | (i8x16.bitmask(high) << 16); bits; bits &= bits - 1) {
      if (needleAt(NEEDLES, at + ctz(bits), from, to)) return at + ctz(bits)
    }
  }
  return -1
}

/** For each of 16 bytes, the buckets that accept both of its nibbles. */
// @ts-ignore: decorator
@inline function buckets(bytes: v128, byLow: v128, byHigh: v128, nibble: v128): v128 {
  const low = i8x16.swizzle(byLow, v128.and(bytes, nibble))
  return v128.and(low, i8x16.swizzle(byHigh, v128.and(i16x8.shr_u(bytes, 4), nibble)))
}

/**
 * Hyperscan's "Teddy" method: needle i lies in bucket i mod 8, and table look-ups on three neighbouring bytes tell which
 * buckets are worth comparing. The three bytes start at the needle's first probe.
 */
export function findAny(count: i32, from: i32, to: i32): i32 {
  const low0 = v128.load(NIBBLES, 0)
  const high0 = v128.load(NIBBLES, 16)
  const low1 = v128.load(NIBBLES, 32)
  const high1 = v128.load(NIBBLES, 48)
  const low2 = v128.load(NIBBLES, 64)
  const high2 = v128.load(NIBBLES, 80)
  // Loaded, because V8 would build a constant anew in each turn of the loop.
  const nibble = v128.load(NIBBLES, 96)
  for (let at = from; at < to; at += 16) {
    let found = buckets(v128.load(at, TEXT), low0, high0, nibble)
    found = v128.and(found, buckets(v128.load(at, TEXT + 1), low1, high1, nibble))
    found = v128.and(found, buckets(v128.load(at, TEXT + 2), low2, high2, nibble))
    if (!v128.any_true(found)) continue
    v128.store(NIBBLES, found, 112)
    for (let bits = i8x16.bitmask(i8x16.eq(found, i8x16.splat(0))) ^ 0xffff; bits; bits &= bits - 1) {
      const position = at + ctz(bits)
      for (let set = <i32>load<u8>(NIBBLES + ctz(bits), 112); set; set &= set - 1) {
        for (let i = ctz(set); i < count; i += 8) {
          const needle = NEEDLES + i * NEEDLE_SIZE
          if (needleAt(needle, position - load<u8>(needle, 1), from, to)) return position
        }
      }
    }
  }
  return -1
}

/**
 * The "shift-and" method at 16 positions at once: bit i of a byte says that it suits place i of the shape, and three
 * steps fold the seven bytes before each into its top bit. Returns where the first hit ends.
 */
export function findShape(from: i32, to: i32): i32 {
  const byLow = v128.load(NIBBLES, 0)
  const byHigh = v128.load(NIBBLES, 16)
  const nibble = v128.load(NIBBLES, 32)
  const wide = v128.load(NIBBLES, 48)
  // What lies before `from` is taken to suit every place.
  let lastOnes = i8x16.splat(-1)
  let lastTwos = lastOnes
  let lastFours = lastOnes
  for (let at = from; at < to; at += 16) {
    const bytes = v128.load(at, TEXT)
    const ones = buckets(bytes, byLow, byHigh, nibble)
    const oneBack = i8x16.shuffle(lastOnes, ones, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30)
    const twos = v128.and(ones, i16x8.shl(oneBack, 1))
    const twoBack = i8x16.shuffle(lastTwos, twos, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29)
    const fours = v128.and(twos, i16x8.shl(twoBack, 2))
    const fourBack = i8x16.shuffle(lastFours, fours, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27)
    const bits = i8x16.bitmask(v128.or(v128.and(fours, i16x8.shl(fourBack, 4)), v128.and(bytes, wide)))
    if (bits) return at + ctz(bits) < to ? at + ctz(bits) : -1
    lastOnes = ones
    lastTwos = twos
    lastFours = fours
  }
  return -1
}

const GRAM_BITS_SIZE = 1 << 15

// @ts-ignore: decorator
@inline function markGram(at: i32): void {
  const hash = ((load<u32>(at, TEXT) | 0x20202020) * 0x9e3779b1) >> 14
  const word = (hash >> 5) << 2
  store<u32>(word, load<u32>(word, GRAM_BITS) | (1 << hash), GRAM_BITS)
}

/** Marks first and lists afterwards, because a branch on whether a hash is new would be mispredicted all the time. */
export function listGrams(from: i32, to: i32): i32 {
  memory.fill(GRAM_BITS, 0, GRAM_BITS_SIZE)
  let at = from
  for (; at + 7 <= to; at += 4) {
    markGram(at)
    markGram(at + 1)
    markGram(at + 2)
    markGram(at + 3)
  }
  for (; at + 4 <= to; at++) markGram(at)
  let end = 0
  for (let offset = 0; offset < GRAM_BITS_SIZE; offset += 8) {
    let bits = load<u64>(offset, GRAM_BITS)
    const first = offset << 3
    const next = end + (<i32>popcnt(bits) << 2)
    // The first few are written whether or not they exist, for the same reason. What is too much is overwritten.
    store<i32>(end, first + <i32>ctz(bits), GRAMS)
    bits &= bits - 1
    store<i32>(end, first + <i32>ctz(bits), GRAMS + 4)
    bits &= bits - 1
    store<i32>(end, first + <i32>ctz(bits), GRAMS + 8)
    bits &= bits - 1
    for (end += 12; bits; bits &= bits - 1, end += 4) store<i32>(end, first + <i32>ctz(bits), GRAMS)
    end = next
  }
  return end >> 2
}

// @ts-ignore: decorator
@inline function step(state: i32, at: i32): i32 {
  return load<i32>(state + load<i32>(<i32>load<u8>(at, TEXT) << 2, CLASSES))
}

// @ts-ignore: decorator
@inline function fourSteps(state: i32, at: i32): i32 {
  const bytes = load<u32>(at, TEXT)
  state = load<i32>(state + load<i32>((bytes << 2) & 0x3fc, CLASSES))
  state = load<i32>(state + load<i32>((bytes >> 6) & 0x3fc, CLASSES))
  state = load<i32>(state + load<i32>((bytes >> 14) & 0x3fc, CLASSES))
  return load<i32>(state + load<i32>((bytes >> 22) & 0x3fc, CLASSES))
}

export function run(state: i32, from: i32, to: i32): i32 {
  let at = from
  for (; at < to; at++) {
    const next = step(state, at)
    if (next >= STOP) break
    state = next
  }
  store<i32>(LANES, state, 32)
  return at
}

/** Each step waits for the load before it, so four independent lanes run almost as fast as one. */
export function runLanes(steps: i32): void {
  let a = load<i32>(LANES, 0)
  let b = load<i32>(LANES, 4)
  let c = load<i32>(LANES, 8)
  let d = load<i32>(LANES, 12)
  let at = load<i32>(LANES, 16)
  const toB = load<i32>(LANES, 20) - at
  const toC = load<i32>(LANES, 24) - at
  const toD = load<i32>(LANES, 28) - at
  const end = at + steps
  // A stop leads only to stops, so one test does for four bytes. The loop after this one finds the exact place.
  for (; at + 4 <= end; at += 4) {
    const nextA = fourSteps(a, at)
    const nextB = fourSteps(b, at + toB)
    const nextC = fourSteps(c, at + toC)
    const nextD = fourSteps(d, at + toD)
    if ((nextA | nextB | nextC | nextD) & STOP) break
    a = nextA
    b = nextB
    c = nextC
    d = nextD
  }
  for (; at < end; at++) {
    const nextA = step(a, at)
    const nextB = step(b, at + toB)
    const nextC = step(c, at + toC)
    const nextD = step(d, at + toD)
    if ((nextA | nextB | nextC | nextD) & STOP) break
    a = nextA
    b = nextB
    c = nextC
    d = nextD
  }
  v128.store(LANES, i32x4(a, b, c, d))
  v128.store(LANES, i32x4(at, at + toB, at + toC, at + toD), 16)
}
