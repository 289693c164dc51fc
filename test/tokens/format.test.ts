import { expect, it } from 'vitest'
import { changeOf, savingsLine } from '../../src/tokens/format.js'

it.each([
  [12_400, 19_700, '−63%'],
  [-120, 0, ''],
  [-1500, 3000, '+50%'],
  [999_600, 1_000_000, '−99%'],
  [123_456, 1e9, '0%'],
])('writes %i saved of %i handled as "%s"', (savedTokens, beforeTokens, change) => {
  expect(changeOf({ savedTokens, beforeTokens })).toBe(change)
})

it.each([
  [2000, [2000, 20_000], [46_000, 500_000], '−4.0% of input cost · saved 2.0k tokens'],
  [-120, [-120, -800], [20_200, 0], '+1.0% of input cost · saved -120 tokens'],
  [999_600, [999_600, 0], [0, 0], 'saved 1.0M tokens'],
])('leads with the share of the whole input (%#)', (savedTokens, spared, sent, line) => {
  const measured = {
    spared: { uncachedTokens: spared[0], cachedTokens: spared[1] },
    provider: { uncachedInputTokens: sent[0], cachedInputTokens: sent[1] },
  }
  expect(savingsLine({ savedTokens, ...measured }, 0.1)).toBe(line)
})
