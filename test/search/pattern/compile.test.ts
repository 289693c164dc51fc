import { describe, expect, it } from 'vitest'
import { compilePattern } from '../../../src/search/pattern/compile.js'
import { firstSpan, matchSpans } from '../../../src/search/pattern/spans.js'
import { Scanner } from '../../../src/search/scan/scanner.js'
import { scan } from '../../support/scan-oracle.js'

const failure = (code, text) => expect.objectContaining({ code, message: expect.stringContaining(text) })

describe('errors say how to fix the pattern', () => {
  it.each([
    ['foo(', 'escape it as \\('],
    ['foo)', 'escape it as \\('],
    ['items[0', 'escape it as \\['],
    ['interface{}', 'escape it as \\{'],
    ['*.ts', 'write .* rather than *'],
    ['C:\\Users', 'double it'],
    ['foo(?!bar)', 'negated class'],
    ['(a)\\1', 'Write the repeated part out'],
    ['a\\nb', 'one at a time'],
    ['a\\x00', 'Remove the NUL'],
    [undefined, 'must be a string'],
    [['a', 1], 'must be a string'],
  ])('%s', (pattern, fix) => {
    expect(() => compilePattern({ pattern })).toThrow(failure('INVALID_PATTERN', fix))
  })
})

describe('limits', () => {
  it.each([
    ['length', 'a'.repeat(100_001), 'the limit is 100000'],
    ['nesting', `${'('.repeat(40_000)}a${')'.repeat(40_000)}`, '250 levels'],
    ['nesting of classes', `${'['.repeat(40_000)}a${']'.repeat(40_000)}`, '250 levels'],
    ['repetition', '((a{1000}){1000}){1000}', 'size limit'],
    ['variety of classes', Array.from({ length: 501 }, (_, i) => `[^${i}]`).join(''), 'size limit'],
    ['repetition of a large class', '(\\w{1000}){1000}', 'size limit'],
  ])('refuses too much %s', (_, pattern, text) => {
    expect(() => compilePattern({ pattern })).toThrow(failure('LIMIT_EXCEEDED', text))
  })

  it.each([
    ['length', { pattern: 'ab'.repeat(50_000), ignoreCase: true }, 'AB'.repeat(500), 0],
    ['nesting', { pattern: `${'('.repeat(240)}a${')'.repeat(240)}` }, 'a', 1],
    ['repetition', { pattern: '^\\w{1000}$' }, 'é'.repeat(1000), 1],
    ['alternatives', { pattern: Array.from({ length: 5000 }, (_, i) => `name${i}\\b`) }, 'name4999', 1],
  ])('accepts much %s', (_, query, text, count) => {
    expect(scan(new Scanner(), query, Buffer.from(text)).count).toBe(count)
  })
})

it('matches nothing without a pattern', () => {
  for (const wasm of [true, false])
    expect(scan(new Scanner({ wasm }), { pattern: [] }, Buffer.from('a\n\n')).count).toBe(0)
})

describe('what the index is asked for', () => {
  const show = (required) => {
    if (required.kind === 'literal') return Buffer.from(required.bytes).toString()
    return required.kind === 'any' ? '*' : `${required.kind}(${required.parts.map(show).join(' ')})`
  }
  it.each([
    ['openWorkspace', 'openworkspace'],
    ['(?i)Session', 'session'],
    ['abc', '*'],
    ['function\\s+\\w+Handler', 'and(function handler)'],
    ['\\b(TODO|FIXME):', 'or(todo: fixme:)'],
    ['TODO|\\d+', '*'],
    ['colou?r', 'or(color colour)'],
    ['(?:optional)*needed', 'needed'],
  ])('%s', (pattern, expected) => {
    expect(show(compilePattern({ pattern }).required)).toBe(expected)
  })
})

it('gives up on spans rather than read a long line again for each', () => {
  const spans = matchSpans(compilePattern({ pattern: 'a.*z|a' }), Buffer.alloc(50_000, 'a'))
  expect(spans[0]).toEqual([0, 1])
  expect(spans.length).toBeLessThan(20)
})

it('tells an empty first match from none', () => {
  const program = compilePattern({ pattern: '^$|\\b' })
  expect(['', ' a', ' '].map((line) => firstSpan(program, Buffer.from(line)))).toEqual([[0, 0], [1, 1], undefined])
})

// Found by fuzzing. ripgrep 15 reports the 0 here, though it agrees without -i and with its PCRE2 engine.
it('takes the leftmost match when a long alternative holds a short one', () => {
  const long = 'abc10'.repeat(17)
  expect(matchSpans(compilePattern({ pattern: ['0', long], ignoreCase: true }), Buffer.from(`ſ${long}`))).toEqual([
    [2, 87],
  ])
})

// Found by fuzzing. ripgrep 15 reports each `_` on its own, though the regex's leftmost match is the long one.
it('takes the leftmost match when an optional start holds the text that must follow it', () => {
  expect(matchSpans(compilePattern({ pattern: '(?:a_b_c|)_\\B' }), Buffer.from('xa_b_c_d'))).toEqual([[1, 7]])
})
