// How counts of tokens are written, in a terminal and in the browser alike.

export interface Saved {
  beforeTokens: number
  savedTokens: number
}

/** As in `840`, `12.4k` and `-1.2M`. */
export function compactCount(count: number): string {
  const size = Math.abs(count)
  if (size < 1000) return String(count)
  const [unit, suffix] = size < 999_500 ? [1e3, 'k'] : size < 999_500_000 ? [1e6, 'M'] : [1e9, 'B']
  return `${(count / unit).toFixed(size / unit < 99.95 ? 1 : 0)}${suffix}`
}

/** As in `63%`, and `4.2%` or `<0.1%` for a share that is small enough for rounding to mislead. */
export function percentOf(part: number, whole: number): string {
  const percent = whole > 0 ? (100 * part) / whole : 0
  if (percent === 0) return '0%'
  if (percent < 0.05) return '<0.1%'
  return `${percent.toFixed(percent < 9.95 || (percent > 99.5 && percent < 99.95) ? 1 : 0)}%`
}

/** How the size changed: `−63%` is a saving and `+4%` a cost. Empty if there was nothing to shrink. */
export function changeOf({ beforeTokens, savedTokens }: Saved): string {
  if (beforeTokens <= 0) return ''
  const percent = Math.round((savedTokens / beforeTokens) * 100)
  if (percent === 0) return '0%'
  // Something is always left.
  return percent > 0 ? `−${Math.min(percent, 99)}%` : `+${-percent}%`
}

export interface Measured {
  spared: { uncachedTokens: number; cachedTokens: number }
  provider: { uncachedInputTokens: number; cachedInputTokens: number }
}

/** In uncached input tokens, over whole conversations. `share` is of what their input would have cost without Winnow. */
export interface InputCost {
  cost: number
  saved: number
  share: number
}

/** Null if no host has reported a request, as one that only has hooks cannot. */
export function inputCostOf({ spared, provider }: Measured, cacheReadPrice: number): InputCost | null {
  const cost = provider.uncachedInputTokens + provider.cachedInputTokens * cacheReadPrice
  const saved = spared.uncachedTokens + spared.cachedTokens * cacheReadPrice
  if (cost === 0) return null
  // Winnow's additions are estimated, and cannot really be all of the provider's count.
  const share = saved / Math.max(cost + saved, cost / 2)
  return { cost: Math.round(cost), saved: Math.round(saved), share: Number(share.toFixed(4)) }
}

/** As in `−4.2%` for a saving and `+0.3%` for a cost. */
export function costChange({ share }: InputCost): string {
  if (Math.abs(share) < 0.0005) return '0%'
  return `${share > 0 ? '−' : '+'}${percentOf(Math.abs(share), 1)}`
}

/** As in `−4.2% of input cost · saved 12.4k tokens`. */
export function savingsLine(savings: Measured & Pick<Saved, 'savedTokens'>, cacheReadPrice: number): string {
  const whole = inputCostOf(savings, cacheReadPrice)
  return `${whole ? `${costChange(whole)} of input cost · ` : ''}saved ${compactCount(savings.savedTokens)} tokens`
}
