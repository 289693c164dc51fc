import { assertLikeRipgrep } from '../support/ripgrep.js'
import { inScratch } from '../support/search-cases.js'
import { buildTree, Dice, query } from '../support/search-trees.js'

/** Compares the files that a scan selects with ripgrep's, on one generated tree with ignore files in and above it. */
export default function fuzzIgnore(seed: number): Promise<void> {
  return inScratch(async (top, open) => {
    const dice = new Dice(seed)
    const root = buildTree(dice, top)
    const scan = await open(root, { index: false, allowOutsideRoot: true })
    await assertLikeRipgrep([scan], 'glob', { pattern: '', hidden: dice.oneIn(2) })
    for (let i = 0; i < 3; i++) await assertLikeRipgrep([scan], ...query(dice, root))
  })
}
