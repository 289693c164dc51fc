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

// An error in one line is not evened out by other lines here, and such logs are most of what Winnow saves.
it.each([
  'INFO handled request id=& in 3ms',
  'DEBUG cache miss for session id=& (cold)',
  '2026-01-05T10:00:00Z WARNING worker=& retry scheduled',
  'PASS test/unit/case-&.test.js',
  '[&/600] Building CXX object src/core/module.cpp.o',
  '\tat com.example.service.OrderService.process(OrderService.java:&)',
])('is within a tenth of DeepSeek on a log that repeats %s', (message) => {
  const log = Array.from({ length: 600 }, (_, at) => `${message.replace('&', String(at))}\n`).join('')
  expect(error(estimateTokens(log), deepseek(log))).toBeLessThan(0.1)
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

it('is a whole number that is zero only for empty text and never falls as lines are added', () => {
  expect(estimateTokens('')).toBe(0)
  const text = fc.string({ unit: 'binary', minLength: 1 })
  fc.assert(
    fc.property(text, text, (a, b) => {
      const tokens = estimateTokens(a)
      return Number.isInteger(tokens) && tokens > 0 && estimateTokens(`${a}\n${b}`) >= tokens
    }),
    { seed: 1 },
  )
})

it('credits the source of its vocabulary in the notices that ship', () => {
  const notices = readFileSync(new URL('../../dist/THIRD_PARTY_NOTICES.txt', import.meta.url), 'utf8')
  expect(notices).toContain("DeepSeek-V3's tokenizer")
})
