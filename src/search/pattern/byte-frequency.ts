/** The bytes of source code and English, commonest first. A rough order is enough: it only affects speed. */
const BY_FREQUENCY =
  ' etrsniaoc\tldpu_m,f.()h0g=b;\'/-vyx"*ESTA:CRI1kw{}2DPNOLM>F3BU4G<V68H[]5#&X7q9jzKWY`|+!@\\$?%QZJ~^'

/** The estimated share of a text's bytes that equal `byte`. */
export function byteFrequency(byte: number): number {
  const rank = BY_FREQUENCY.indexOf(String.fromCharCode(byte))
  if (rank >= 0) return 0.2 / (rank + 2) - 0.0018
  // In text that is not English, a few lead bytes of UTF-8 make up a third or a half of everything.
  return byte >= 0xc0 ? 0.02 : 0.002
}

/** The same for a run of bytes. Neighbours are far from independent, so each after the first counts as commoner. */
export function runFrequency(frequencies: number[]): number {
  return frequencies.reduce((rate, frequency, i) => rate * frequency ** (i === 0 ? 1 : 0.6), 1)
}
