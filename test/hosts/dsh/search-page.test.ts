import { expect, it } from 'vitest'
import { pageSize } from '../../../src/hosts/dsh/search/answer.js'

it.each([
  ['Returns the first 250 matches inline; a capped result reports where', 250],
  ['Up to 100 paths come back in order; a larger result returns the first 100 paths in', 100],
  ['Up to 100 paths come back in order; a larger result instead returns 100 paths sampled across', Infinity],
  ['Returns up to 250 matches; a larger result reports where', 250],
  ['Returns up to 100 paths in modification-time order; a larger result keeps the first paths', 100],
  ['Returns up to 100 paths in modification-time order; a larger result is sampled across', Infinity],
  ['Searches files.', Infinity],
])('reads the page size in "%s"', (description, size) => {
  expect(pageSize({ tool: { description }, forProgram: false })).toBe(size)
})
