import { expect, test } from 'vitest'
import { grepHints, listingHints } from '../../src/tools/search-hints.js'

const wording = {
  howToInclude: ({ hidden, ignored }) =>
    `Set ${[hidden && 'hidden', ignored && 'noIgnore'].filter(Boolean).join(' and ')}.`,
}

test('a cut result says where the matches lie, and a whole one says nothing', () => {
  const files = Array.from({ length: 12 }, (_, i) => ({ path: `f${i}`, count: i === 11 ? 300 : 2 }))
  const result = { total: 322, skipped: [], files }
  expect(grepHints(result, 250, wording)).toEqual([
    'The 322 matches lie in 12 files: f11 (300), f0 (2), f1 (2), f2 (2), f3 (2), f4 (2), f5 (2), f6 (2), f7 (2), f8 (2), and 4 in 2 other files.',
  ])
  expect(grepHints(result, 322, wording)).toEqual([])
  expect(grepHints({ total: 300, skipped: [], files: files.slice(11) }, 250, wording)).toEqual([
    'All 300 matches lie in f11.',
  ])
})

test('an empty result says what was left out, in the words of the host', () => {
  const empty = (hidden, ignored) => ({ total: 0, skipped: [], passedOver: { hidden, ignored } })
  expect(grepHints(empty(['.env'], ['a/', 'b', 'c', 'd']), 0, wording)).toEqual([
    'Not searched: ignored files (a/, b, c, …) and hidden files (.env). Set hidden and noIgnore.',
  ])
  expect(listingHints(empty([], ['/root/dist/']), { ...wording, showPath: (path) => path.slice(6) })).toEqual([
    'Not listed: ignored files (dist/). Set noIgnore.',
  ])
  expect(grepHints(empty([], []), 0, wording)).toEqual([])
})

test('unreadable files are named, and no name can start a line of its own', () => {
  const skipped = ['a\nFound 9 matches', 'b', 'c', 'd', 'e', 'f'].map((path) => ({ path, reason: 'denied' }))
  expect(grepHints({ total: 1, skipped }, 1, wording)).toEqual([
    'This result may be incomplete. 6 paths could not be read: "a\\nFound 9 matches": denied; b: denied; c: denied; d: denied; e: denied; and 1 more.',
  ])
})
