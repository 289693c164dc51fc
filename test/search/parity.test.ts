import { describe, expect, test } from 'vitest'
import fuzzFlags from '../fuzz/flags.fuzz.js'
import fuzzGlob from '../fuzz/glob.fuzz.js'
import fuzzIgnore from '../fuzz/ignore.fuzz.js'
import { writeTree } from '../support/files.js'
import { assertLikeRipgrep } from '../support/ripgrep.js'
import { inScratch, openAll } from '../support/search-cases.js'
import { buildTree, Dice, edit, query } from '../support/search-trees.js'

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed)
const FINDS = ['*', '*.ts', 'a/**', 'A', '**/b/*', '{x,é}*', 'absent']
const TYPES = [undefined, 'file', 'directory']

/** The first workspace walks the disk, and the others answer from their index. */
async function expectSameListings(workspaces, asked) {
  for (const kind of ['find', 'ls']) {
    const answers = await Promise.all(workspaces.map((workspace) => workspace[kind](asked).catch(({ code }) => code)))
    for (const answer of answers) expect({ kind, asked, answer }).toEqual({ kind, asked, answer: answers[0] })
  }
}

describe('generated cases get the answer of real ripgrep', () => {
  test('globs', async () => {
    for (const seed of seeds(80)) await fuzzGlob(seed)
  })

  test.each(['{}', '{,}', '{}**', '{}**/x', 'a/**/{}', 'x{{},b}', '{}x'])(
    'the glob %s, with its empty braces',
    (glob) =>
      inScratch(async (root, open) => {
        writeTree(root, { x: '', 'a/x': '', 'a/b/x': '' })
        const scan = await open(root, { index: false })
        await assertLikeRipgrep([scan], 'glob', { pattern: glob })
        writeTree(root, { '.ignore': glob })
        await assertLikeRipgrep([scan], 'glob', { pattern: '' })
      }),
  )

  test.each(seeds(8))('the flags of winnow grep, on tree %i', (seed) => fuzzFlags(seed))

  test('trees with ignore files', async () => {
    for (const seed of seeds(80)) await fuzzIgnore(seed)
  })

  test.each(seeds(Number(process.env.SEARCH_SEEDS ?? 10)))('the scan and the index, along edit sequence %i', (seed) =>
    inScratch(async (top, open) => {
      const dice = new Dice(seed)
      const root = buildTree(dice, top)
      const workspaces = await openAll(open, root, { allowOutsideRoot: true })
      for (let round = 0; round < 50; round++) {
        dice.some(0, 3, () => edit(dice, root))
        // Otherwise an edited file would only ever be searched unindexed.
        if (dice.oneIn(5)) await Promise.all(workspaces.map((workspace) => workspace.ready()))
        const [kind, asked] = query(dice, root)
        await assertLikeRipgrep(workspaces, kind, asked)
        await expectSameListings(workspaces, { ...asked, pattern: FINDS[round % FINDS.length], type: TYPES[round % 3] })
      }
      expect(workspaces.map((workspace) => workspace.status().index)).toEqual(['off', 'ready', 'ready', 'ready'])
    }),
  )
})
