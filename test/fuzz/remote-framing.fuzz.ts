import assert from 'node:assert/strict'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { lstat, readdir, readFile, readlink, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { openWorkspace } from '../../src/search/index.js'
import { run } from '../harness/process.js'
import { buildTree, Dice, glob, query } from '../support/search-trees.js'

const QUERIES = 8
const NOISE = [
  'Welcome\n',
  'no newline',
  '\r\n',
  '~',
  '%0A',
  '<>',
  '\0',
  'é\ufffd',
  '=0\n',
  'rg: ./x: gone\n',
  '\x1b[0m',
]

/** What a channel may do that must leave the answer whole. */
function clutter(dice: Dice, output: string, command: string) {
  const noise = () => dice.some(0, 2, () => dice.pick([...NOISE, command])).join('')
  const lines = output.split('\n').map((line) => (dice.oneIn(3) ? noise() + line + noise() : line))
  return noise() + lines.join(dice.pick(['\n', '\r\n'])) + noise()
}

/** What it may do that need not: the query may then be unavailable, but never wrong. */
function damage(dice: Dice, output: string) {
  const [from, to] = [dice.below(output.length), dice.below(output.length)]
  if (dice.oneIn(3)) return output.slice(0, from) + dice.pick(NOISE) + output.slice(from)
  return output.slice(0, from) + (dice.oneIn(2) ? '' : output.slice(to))
}

function anyQuery(dice: Dice, root: string) {
  const [kind, asked] = query(dice, root)
  if (dice.oneIn(8)) return ['ls', asked]
  if (!dice.oneIn(3)) return [kind, asked]
  return [
    'find',
    { ...asked, pattern: dice.oneIn(3) ? '*' : glob(dice, 40), type: dice.pick([undefined, 'file', 'directory']) },
  ]
}

/** Remote examples of what was left out are only near the local ones. */
const answerOf = (workspace, kind, asked) =>
  workspace[kind](asked).then(
    ({ passedOver: _, ...answer }) => answer,
    ({ code, message }) => ({ code: code ?? message }),
  )

/** Compares a remote workspace behind a hostile channel, and a virtual one, with the local one on a generated tree. */
export default async function fuzzRemoteFraming(seed: number): Promise<void> {
  const dice = new Dice(seed)
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'winnow-fuzz-')))
  const env = { ...process.env, PATH: `${dirname(rgPath)}${delimiter}${process.env.PATH}` }
  let damaging = false
  const shell = {
    async exec(command) {
      const { stdout, stderr } = await run('sh', ['-c', command], { env })
      return {
        exitCode: dice.below(3),
        output: clutter(dice, damaging ? damage(dice, stdout) : stdout + stderr, command),
      }
    },
    upload: () => Promise.reject(new Error('The sandbox has a ripgrep.')),
  }
  const fs = { readdir, stat, lstat, readlink, readFileBuffer: readFile }
  const options = {
    root: buildTree(dice, top),
    allowOutsideRoot: dice.oneIn(2),
    deny: dice.oneIn(3) ? dice.some(1, 3, () => glob(dice, 1e9)) : [],
  }
  const [local, virtual, remote] = await Promise.all(
    [{ index: false }, { fs }, { shell }].map((kind) => openWorkspace({ ...options, ...kind })),
  )
  try {
    for (let i = 0; i < QUERIES; i++) {
      const [kind, asked] = anyQuery(dice, options.root)
      const expected = await answerOf(local, kind, asked)
      const context = { seed, options, kind, asked }
      assert.deepEqual({ context, virtual: await answerOf(virtual, kind, asked) }, { context, virtual: expected })
      damaging = dice.oneIn(4)
      const answer = await answerOf(remote, kind, asked)
      if (!damaging || answer.code !== 'UNAVAILABLE')
        assert.deepEqual({ context, remote: answer }, { context, remote: expected })
    }
  } finally {
    await local.close()
    rmSync(top, { recursive: true, force: true })
  }
}
