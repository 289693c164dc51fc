import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { heldOutSamples } from '../../bench/tokens/samples.js'
import { loadTokenizers } from '../../bench/tokens/tokenizers.js'
import { estimateTokens } from '../../src/tokens/estimate.js'

const { deepseek, o200k } = await loadTokenizers()
const error = (estimate, real) => Math.abs(estimate / real - 1)

it.each(heldOutSamples())('is within a tenth of DeepSeek and a fifth of o200k on %s', (_name, text) => {
  expect(error(estimateTokens(text), deepseek(text))).toBeLessThan(0.1)
  expect(error(estimateTokens(text), o200k(text))).toBeLessThan(0.2)
})

it('samples long text to within 2% of a full pass, also when it repeats', () => {
  const parts = heldOutSamples().map(([, text]) => text)
  const inStepWithTheWindows = `${'word '.repeat(819)}\n${'1,2;'.repeat(1024)}`
  for (const [unit, times] of [
    [parts.join(''), 30],
    [inStepWithTheWindows, 256],
  ]) {
    expect(error(estimateTokens(unit.repeat(times)), estimateTokens(unit) * times)).toBeLessThan(0.02)
  }
})

it('is a whole number that is zero only for empty text and never falls as text is added', () => {
  expect(estimateTokens('')).toBe(0)
  const text = fc.string({ unit: 'binary', minLength: 1 })
  fc.assert(
    fc.property(text, text, (a, b) => {
      const tokens = estimateTokens(a)
      return Number.isInteger(tokens) && tokens > 0 && estimateTokens(a + b) >= tokens
    }),
    { seed: 1 },
  )
})

it('credits the source of its Chinese pairs in the notices that ship', () => {
  const notices = readFileSync(new URL('../../dist/THIRD_PARTY_NOTICES.txt', import.meta.url), 'utf8')
  expect(notices).toContain("DeepSeek-V3's tokenizer")
})
