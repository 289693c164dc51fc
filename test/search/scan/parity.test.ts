import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { compilePattern } from '../../../src/search/pattern/compile.js'
import { contexts, queries, texts } from '../../support/scan-cases.js'
import { assertLikeRipgrep } from '../../support/scan-oracle.js'

const SAMPLE = Buffer.concat([
  Buffer.from(
    'task Task TASK taſ\u212a\nécole École\r\n\n  foo_bar foo-bar foobar\na.b a|b a+b [x] (y) a\\b\n中文foo 12 ١٢\n',
  ),
  Buffer.from('caf\xe9 \x93foo\x94 a\x80b \xff\n', 'latin1'),
  Buffer.from(`${'long_identifier_'.repeat(6)}end\n${'long_identifier_'.repeat(6)}\nlast\r`),
])

describe('the scanner answers as ripgrep does', () => {
  it('on generated patterns and texts', () => {
    fc.assert(fc.property(queries, texts, contexts, assertLikeRipgrep), { seed: 2, numRuns: 500, unbiased: true })
  })

  it('on runs of classes, which are found by their shape', () => {
    const classes = [
      '[A-C]',
      '[0-4]',
      '\\d',
      '\\p{Lu}',
      '[x-z]',
      '(?i:[j-q])',
      '[#%é]',
      '(?-u:[\\x80-\\xff])',
      '\\b',
      '-',
    ]
    const piece = fc.tuple(fc.constantFrom(...classes), fc.constantFrom('', '', '{2}', '{3}', '+', '?', '{2,3}', '{9}'))
    const run = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.flat().join(''))
    const pattern = fc.oneof(
      run,
      fc.tuple(run, run).map(([body, tail]) => `(?:${body}){2,}${tail}`),
    )
    const word = fc.tuple(fc.constantFrom(...'AB03x#-k \né١É\u212a'), fc.constantFrom(1, 1, 2, 3, 10))
    const text = fc.array(word, { minLength: 300, maxLength: 400 })
    let shaped = 0
    const check = (pattern, words) => {
      if (compilePattern({ pattern }).prefilter?.shape) shaped++
      assertLikeRipgrep({ pattern }, Buffer.from(words.map(([letter, count]) => letter.repeat(count)).join('')))
    }
    fc.assert(fc.property(pattern, text, check), { seed: 1, numRuns: 150, unbiased: true })
    expect(shaped).toBeGreaterThan(40)
  })

  const patterns = String.raw`
    (?i)task (?i-u)task (?i)ÉCOLE ^$ \r$ e$ \Aa b\z (?R)e$ (?R)^$ (?R)\r$ \bfoo\b \Bb \b{start}\d \d\d (?-u)\d\d caf. (?-u)caf.
    (?-u)\xe9 (?-u)\x{e9} (?-u)é (?i-u)[\x7f-\xff] (?-u)[^[:ascii:]] (?-u)\W\w{3}\W a|\n [\na] [^\s\S] \n{0} a)(b a\.b|a\+b a\|b a| x*
    (?<class_0>\w)\W (?<a[0]>\w)+ (long_identifier_){6}end \w{90} .{96} ^.{97,} .{99} .{100} (|a)+ (a*)*b (a|ab)(c|bcd)? [[:foo:]] [a&&b]
    ( ) [a a{ a{2,1} *a \ \y (?=a) (?<!a)b (a)\1 a\nb [\n] (.|\n)* a\x00 [\w-a] \p{Nope} (?z) (?-u)\pL (?-u)[\xffé] \w+(`
  it.each(patterns.trim().split(/\s+/))('on %s', (pattern) => assertLikeRipgrep({ pattern }, SAMPLE))

  it.each([
    { pattern: '' },
    { pattern: ['a', 'a', '(?=b)'] },
    { pattern: '(?-u)(?U:.*|)*\\>' },
    { pattern: '', word: true },
    { pattern: 'foo', word: true },
    { pattern: '-', word: true },
    { pattern: 'foo|foo_bar', word: true },
    { pattern: 'a|b', literal: true },
    { pattern: ['[x]', 'a\\b', ''], literal: true },
    { pattern: 'ÉCOLE', literal: true, ignoreCase: true },
    { pattern: 'a\nb', literal: true },
    { pattern: `${'long_identifier_'.repeat(6)}end` },
    { pattern: '(?x) f o o # [\\w \n \\W' },
    { pattern: Array.from({ length: 30 }, (_, i) => `word${i}`).with(29, 'bar') },
    { pattern: Array.from({ length: 300 }, (_, i) => `word${i}`).with(150, 'bar') },
  ])('on %j', (query) => assertLikeRipgrep(query, SAMPLE))

  it.each(
    String.raw`task Task \Wtask \p{Lu}ask \x54ask [t]ask [A-Z]ask \p{Ll}{4} (?P<N>t)ask (?U)task école École ta\S+ (?-i)task`.split(
      ' ',
    ),
  )('on %s with smart case', (pattern) => assertLikeRipgrep({ pattern, smartCase: true }, SAMPLE))
})
