import fc from 'fast-check'
import { expect, it } from 'vitest'
import { listNames, planDeferral, pruneSchema, readListing } from '../../src/catalog/index.js'
import { settingsSchema } from '../../src/config/schema.js'
import { estimateTokens } from '../../src/tokens/estimate.js'
import { names, TOOLS } from '../support/catalog.js'

const settings = (defer) => settingsSchema.parse({ defer }).defer

it('defers nothing where that would save little', () => {
  expect(planDeferral(TOOLS.slice(0, 3), settings({}))).toBeUndefined()
  expect(planDeferral(TOOLS, settings({ minSavedTokens: 0, keep: ['*'] }))).toBeUndefined()
  expect(planDeferral(TOOLS, settings({ minSavedTokens: 100 })).deferred).toEqual(TOOLS)
})

it('lets essential outrank keep, keep outrank hide, and hide outrank everyday', () => {
  const rules = { essential: (name) => name.endsWith('piao'), everyday: (name) => name.includes('forge') }
  const defer = { minSavedTokens: 0, hide: ['*issue*', 'piao'], keep: ['forge__list_issue?', 'geometry.*', '(['] }
  expect(names(planDeferral(TOOLS, settings(defer), rules).declared)).toEqual([
    'mcp__forge__list_issues',
    'mcp__forge__merge_pull_request',
    'mcp__forge__search',
    'mcp__rail__piao',
    'geometry.circle_area',
  ])
})

it('lists names by server, and only counts the longest lists when the budget is short', () => {
  const all = ['mcp__a__x', 'workflow', 'mcp__a__y', ...Array.from({ length: 50 }, (_, n) => `mcp__big__tool${n}`)]
  expect(listNames(all, 40)).toBe('mcp__a__*: x y\nmcp__big__* (50)\nworkflow')
  expect(listNames(all, 0)).toBe('')
})

it('keeps any listing within its budget, and never reads back a listed tool as absent', () => {
  const word = fc.stringMatching(/^[a-z][a-z_-]{0,8}[a-z]$/)
  const name = fc.oneof(
    word,
    fc.tuple(fc.constantFrom('a', 'b_c', 'd-e'), word).map(([server, bare]) => `mcp__${server}__${bare}`),
  )
  fc.assert(
    fc.property(fc.uniqueArray(name, { minLength: 1, maxLength: 60 }), fc.nat(200), (all, budget) => {
      const listing = listNames(all, budget)
      expect(estimateTokens(listing)).toBeLessThanOrEqual(budget * 1.1)
      expect(all.map(readListing(listing))).not.toContain('no')
      const whole = readListing(listNames(all, Infinity))
      expect(new Set(all.map(whole))).toEqual(new Set(['yes']))
      expect(whole('mcp__new__tool')).toBe('no')
    }),
    { seed: 5 },
  )
})

it('prunes the definitions that nothing leads to, unless a reference cannot be followed', () => {
  const $defs = { a: { items: { $ref: '#/$defs/b' } }, b: { not: { $ref: '#/$defs/a' } }, unused: {} }
  const using = ($ref) => ({ $schema: 'x', properties: { p: { $ref } }, $defs })
  expect(pruneSchema(using('#/$defs/a/items'))).toEqual({
    properties: { p: { $ref: '#/$defs/a/items' } },
    $defs: { a: $defs.a, b: $defs.b },
  })
  expect(pruneSchema(using('#anchor')).$defs).toEqual($defs)
  expect(pruneSchema({ type: 'object', $defs })).toEqual({ type: 'object' })
})
