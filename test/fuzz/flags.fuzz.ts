// One generated tree, and command lines for it: `winnow grep` must print what ripgrep prints, on every kind of workspace.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { promises as fs, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { parseRgFlags } from '../../src/tools/rg/flags.js'
import { runRg } from '../../src/tools/rg/run.js'
import { ON_WINDOWS } from '../support/platform.js'
import { inScratch } from '../support/search-cases.js'
import { Dice } from '../support/search-trees.js'

const split = (text: string) => text.trim().split(/\s+/)
const NAMES = split('a.ts B.TS c.py .h.ts d/a.ts d/Read.md d/e/f.py d/e/g/h.c D2/x.js')
const WORDS = split('ab ab abc b c é Ab x1 x22 foo(a,b)')
const PATTERNS = split(String.raw`
  ab ab b c é absent ^ab c$ \w+ (a)(b)? (?<n>x)(\d+) (\w)(?<n>\w)\W(.) a|(b) ((a)|b)+ x\d* b* ^$ .* ab.* \bb\b (?i)(AB)c?`)
const ACROSS_LINES = split(String.raw`b\n b\na (\w+)\n(\w+) c\s+\w \n\n (?s)x1.*?c \Aab [^a]+c b\r?\n.*c ^ab\n`)
const FLAGS = [
  ...split('-v -v -x -w -i -n -n -o -a -L -c -l --count-matches --column --vimgrep -0 --heading --hidden --files'),
  ...split('-Tts -Tpy -tts -tall -Tc -M5 -M8 -M12 -m1 -m2 -A1 -B1 -C2 --color=always --max-columns-preview'),
  ...split('--max-depth=0 --max-depth=1 -d2 -d3 --iglob=*.ts --iglob=!d* --iglob=[a-c].* --iglob=READ.* -g!*.ts'),
  ...split('-rX -r[$1] -r$2$1 -r${n}_$0 -r$$$1a --replace='),
]
/** Combinations under which ripgrep prints what its manual does not describe, such as matches past `-m`. */
const UNSETTLED = [
  [/^-U/, /^-m/, /^-[ACvor]|^--(replace|vim|col|count)|^-c/],
  [/^-U/, /^-v/, /^-[ABC]/, /^-[or]|^--(replace|col|vim)/],
  [/^-U/, /^-v/, /^\\A/],
  // An empty match after the last line feed is not shown, but its context is.
  [/^-U/, /^-[BC]/, /^(b\*|\^\$|\.\*)$/],
  [/^-U/, /^-M/, /^--vim/],
  [/^-m/, /^-[AC]/, /^-[cv]|^--count/],
]

function content(dice: Dice) {
  const line = () => dice.some(0, 4, () => dice.pick(WORDS)).join(' ') + (dice.oneIn(12) ? '\r\n' : '\n')
  return dice.some(0, 8, line).join('') + (dice.oneIn(4) ? 'ab c' : '')
}

function commandLine(dice: Dice) {
  const multiline = dice.oneIn(3) ? ['-U', ...(dice.oneIn(5) ? ['--multiline-dotall'] : [])] : []
  const flags = [...multiline, ...dice.some(1, 4, () => dice.pick(FLAGS))]
  const pattern = dice.pick(multiline.length > 0 && !dice.oneIn(3) ? ACROSS_LINES : PATTERNS)
  const has = (shape: RegExp) => [...flags, pattern].some((arg) => shape.test(arg))
  if (UNSETTLED.some((shapes) => shapes.every(has)) || (ON_WINDOWS && has(/^--color/))) return commandLine(dice)
  return [...flags, '-e', pattern, ...dice.pick([[], [], [], ['d'], ['a.ts']])]
}

async function ours(workspace, args: string[]) {
  let stdout = ''
  const write = (bytes) => {
    stdout += bytes.toString('latin1')
  }
  return { exitCode: await runRg(workspace, parseRgFlags(args), { terminal: false, write, complain() {} }), stdout }
}

/** `others` are further options for `openWorkspace`. */
export default function fuzzFlags(seed: number, rounds = 30, others = []) {
  return inScratch(async (root, open) => {
    const dice = new Dice(seed)
    for (const folder of ['d/e/g', 'D2']) mkdirSync(join(root, folder), { recursive: true })
    for (const name of NAMES) writeFileSync(join(root, name), content(dice))
    writeFileSync(join(root, 'z.bin'), 'ab\0c\nb\n')
    const links = { 'link.ts': 'a.ts', 'd/up': '..', 'D2/e': '../d/e', broken: 'absent' }
    for (const [link, target] of Object.entries(links)) if (dice.oneIn(2)) symlinkSync(target, join(root, link))
    const virtual = { fs: { ...fs, readFileBuffer: fs.readFile } }
    const kinds = [{ index: false }, {}, ...(ON_WINDOWS ? [] : [virtual]), ...others]
    const workspaces = await Promise.all(kinds.map((kind) => open(root, { ...kind, allowOutsideRoot: true })))
    for (let round = 0; round < rounds; round++) {
      const args = commandLine(dice)
      const options = { cwd: root, encoding: 'latin1', stdio: ['ignore', 'pipe', 'pipe'] } as const
      const { stdout, status } = spawnSync(
        rgPath,
        ['--no-config', '--sort=path', '--path-separator=/', ...args],
        options,
      )
      for (const workspace of workspaces) {
        const asked = { seed, args: args.join(' '), ...workspace.status() }
        const answer = await ours(workspace, args)
        assert.deepEqual({ asked, ...answer }, { asked, exitCode: status, stdout })
      }
    }
  })
}
