import { execFileSync } from 'node:child_process'
import { rgPath } from '@vscode/ripgrep'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FILE_TYPES } from '../../../src/search/select/file-types.js'
import { oldestFirst } from '../../../src/search/select/order.js'
import { compileGlobList, compileIgnoreFile } from '../../../src/search/select/rules.js'

test("the file types are ripgrep's", () => {
  const ours = Object.entries(FILE_TYPES).map(([name, globs]) => `${name}: ${globs.replaceAll(' ', ', ')}`)
  expect(ours).toEqual(execFileSync(rgPath, ['--no-config', '--type-list'], { encoding: 'utf8' }).trim().split(/\r?\n/))
})

test('globs that would make a matcher backtrack, or a DFA explode, are answered', () => {
  expect(compileGlobList([`${'*a'.repeat(40)}b`]).verdict('a'.repeat(250), false)).toBeUndefined()
  expect(compileGlobList(['{a,b}'.repeat(100)]).verdict('ab'.repeat(50), false)).toBe('plain')
  const explosive = compileGlobList([`*a${'?'.repeat(15)}`])
  for (let i = 0; i < 3000; i++) {
    const name = (Math.imul(i, 2654435761) >>> 0).toString(2).padStart(32, '0').replaceAll('1', 'a')
    expect(explosive.verdict(name, false)).toBe(name.at(-16) === 'a' ? 'plain' : undefined)
  }
  expect(() => compileGlobList(['{'.repeat(100_000)])).toThrow('nested more than')
})

test('in an ignore file of 20,000 rules the last that matches decides', () => {
  const rules = compileIgnoreFile(
    Buffer.from(`${Array.from({ length: 20_000 }, (_, i) => `*.e${i}`).join('\n')}\n!keep.*`),
  )
  expect(['a/b.e19999', 'keep.e7', 'b.e20000'].map((path) => rules.verdict(path, false))).toEqual([
    'plain',
    'negated',
    undefined,
  ])
})

test('oldestFirst is a stable sort', () => {
  const time = fc.oneof(
    fc.integer({ min: -3, max: 3 }),
    fc.nat().map((tick) => 1.7e12 + tick / 64),
  )
  const property = fc.property(fc.array(time), (times) => {
    expect([...oldestFirst(times)]).toEqual([...times.keys()].sort((a, b) => times[a] - times[b]))
  })
  fc.assert(property, { seed: 1 })
})
