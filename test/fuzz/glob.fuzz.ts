import { mkdirSync, writeFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { assertLikeRipgrep } from '../support/ripgrep.js'
import { inScratch } from '../support/search-cases.js'
import { Dice, FILES, glob } from '../support/search-trees.js'

const FOLDERS = ['', 'a', 'a/b', 'a/b/a', 'src/.h', 'é']

/** Compares what a few generated globs select, or that they are refused, with ripgrep. Half are also ignore rules. */
export default function fuzzGlob(seed: number): Promise<void> {
  return inScratch(async (root, open) => {
    const dice = new Dice(seed)
    for (const folder of FOLDERS) mkdirSync(join(root, folder), { recursive: true })
    for (const folder of FOLDERS) {
      const names = FILES.filter((name) => !FOLDERS.includes(posix.join(folder, name).toLowerCase()) && dice.oneIn(2))
      for (const name of names) writeFileSync(join(root, folder, name), '')
    }
    const scan = await open(root, { index: false })
    for (let i = 0; i < 4; i++) {
      const globs = dice.some(1, 2, () => glob(dice, 5))
      writeFileSync(join(root, '.ignore'), i % 2 === 0 ? '' : globs.join('\n'))
      await assertLikeRipgrep([scan], 'glob', { pattern: '', globs: i % 2 === 0 ? globs : [], hidden: dice.oneIn(2) })
    }
  })
}
