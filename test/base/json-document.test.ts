import fc from 'fast-check'
import { expect, test } from 'vitest'
import { JsonDocument } from '../../src/base/json-document.js'

const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' /* , } */ ', ' // ], "x"\n  ')

/** `{"a": 1, "list": [1, 2], "b": {}}`, with anything legal between the tokens. */
const text = fc.tuple(fc.array(gap, { minLength: 20, maxLength: 20 }), fc.boolean()).map(([gaps, trailing]) => {
  const last = trailing ? ',' : ''
  const tokens = [
    '{',
    '"a"',
    ':',
    '1',
    ',',
    '"list"',
    ':',
    '[',
    '1',
    ',',
    '2',
    last,
    ']',
    ',',
    '"b"',
    ':',
    '{',
    '}',
    last,
    '}',
  ]
  return tokens.map((token, index) => token + gaps[index]).join('')
})
const options = { seed: 1, numRuns: 500 }

test('removing what was added gives the same text back', () => {
  const places = fc.constantFrom(
    [['list'], undefined, 2],
    [['b'], 'k', 'k'],
    [[], 'k', 'k'],
    [['c', 'd'], undefined, 0],
  )
  fc.assert(
    fc.property(text, places, (before, [path, key, step]) => {
      const document = new JsonDocument(before)
      document.add(path, key, { name: 'é' })
      expect(document.get([...path, step])).toEqual({ name: 'é' })
      document.remove([...path, step])
      expect(document.text).toBe(before)
    }),
    options,
  )
})

test('removing an element keeps every other value and every comment', () => {
  const comments = (source) => source.match(/\/\*|\/\//g)?.length
  fc.assert(
    fc.property(text, fc.constantFrom(0, 1), (before, index) => {
      const document = new JsonDocument(before)
      document.remove(['list', index])
      expect(document.get([])).toEqual({ a: 1, list: [2 - index], b: {} })
      expect(comments(document.text)).toBe(comments(before))
    }),
    options,
  )
})

test('of two equal keys, the last is edited, since that is the one a host reads', () => {
  const document = new JsonDocument('{"list": [1], "list": [2]}')
  document.add(['list'], undefined, 3)
  expect(JSON.parse(document.text)).toEqual({ list: [2, 3] })
})
