import { expect, it } from 'vitest'
import { savingsLine } from '../../src/tokens/format.js'

it.each([
  [12_400, 19_700, 'saved 12.4k tokens · −63%'],
  [0, 0, 'saved 0 tokens'],
  [-120, 0, 'saved -120 tokens'],
  [-1500, 3000, 'saved -1.5k tokens · +50%'],
  [999_600, 1_000_000, 'saved 1.0M tokens · −99%'],
  [123_456, 1e9, 'saved 123k tokens · 0%'],
])('writes %i saved of %i as "%s"', (savedTokens, beforeTokens, line) => {
  expect(savingsLine({ savedTokens, beforeTokens })).toBe(line)
})
