// Generated trees, ignore files, queries and edits. They draw on few names and words, so that rules and patterns bite.

import {
  appendFileSync,
  existsSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { ON_WINDOWS, withSlashes } from './platform.js'

export class Dice {
  constructor(private state: number) {}

  /** Mulberry32, which is in the public domain. */
  below(count: number) {
    this.state = (this.state + 0x6d2b79f5) | 0
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1)
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * count)
  }

  oneIn(count: number) {
    return this.below(count) === 0
  }

  pick<Item>(items: Item[]) {
    return items[this.below(items.length)]
  }

  some<Item>(least: number, most: number, make: () => Item) {
    return Array.from({ length: least + this.below(most - least + 1) }, make)
  }
}

const split = (text: string) => text.trim().split(/\s+/)
const FOLDERS = split('a a a b b ab a-b src .h é')
export const FILES = [
  ...split('a b x x x.ts a.ts b.py a.c A ab .x .h.ts é é.ts [a] {a} a,b !a #a * a. .a. a.. a\\b'),
  'a b',
  'a ',
  'a\nb',
].filter((name) => !(ON_WINDOWS && /[*\\\n]|[. ]$/.test(name)))
const GLOB_PARTS = split(
  `a a b x ab src .h .x é .ts .py . * * * ? ** **/ **/ /** /**/ / / / [ab] [!a] [^.] [a-c] {a,b} {x,*.ts} {a/b,src/**} {,a} {a,{b,x}}`,
)
const GLOB_NOISE = [
  ...split(String.raw`[ ] { } , - ! # \ \* \[ \! \# [] []] [a-] [b-a] [é] [/] [a-c-e] *** {} {,}`),
  ' ',
  '\\ ',
  '\t',
]
const WORDS = split('alpha Alpha ALPHA beta gamma_1 task taſ\u212a école ÉCOLE needle haystack x 42')
const PATTERNS = split(
  String.raw`alpha Alpha task needle école gamma_\d alpha.*beta needle|haystack ^beta task$ \w{8} x ^$ absent (`,
)
const IGNORE_FILES = split('.gitignore .gitignore .gitignore .ignore .rgignore .git/info/exclude')

export function glob(dice: Dice, noise = 12) {
  const body = dice.some(1, dice.pick([1, 2, 3, 5]), () => dice.pick(dice.oneIn(noise) ? GLOB_NOISE : GLOB_PARTS))
  return (dice.oneIn(4) ? '!' : '') + body.join('')
}

function ignoreFile(dice: Dice) {
  const text = dice.some(1, 5, () => glob(dice)).join(dice.oneIn(6) ? '\r\n' : '\n') + dice.pick(['', '\n'])
  if (dice.oneIn(20)) return Buffer.concat([Buffer.from(`${text}\n`), Buffer.from([0xff]), Buffer.from('\n*\n')])
  return dice.oneIn(15) ? `\ufeff${text}` : text
}

function content(dice: Dice) {
  const line = () => dice.some(0, 4, () => dice.pick(WORDS)).join(' ') + dice.pick(['\n', '\n', '\n', '\r\n'])
  const lines = () => dice.some(0, 6, line).join('')
  // Long enough for several blocks of the index, of which only some hold a word.
  const text = dice.oneIn(10)
    ? dice.some(2, 4, lines).join(`${'.'.repeat(99)}\n`.repeat(500))
    : lines() + dice.pick(['', 'beta'])
  const form = dice.below(20)
  if (form === 0) return Buffer.from(`\ufeff${text}`, 'utf16le')
  if (form === 1) return `\ufeff${text}`
  if (form === 2) return `alpha\n\0${text}`
  if (form === 3) return Buffer.concat([Buffer.from('needle \xff\xc3\n', 'latin1'), Buffer.from(text)])
  return text
}

const folder = (dice: Dice) => join(...dice.some(0, 3, () => dice.pick(FOLDERS)))

/** Every path below `root`, without following links. */
function entries(root: string, from = ''): string[] {
  return readdirSync(join(root, from), { withFileTypes: true }).flatMap((entry) => {
    const path = join(from, entry.name)
    return entry.isDirectory() ? [path, ...entries(root, path)] : [path]
  })
}

let clock = 1_000_000_000

/** No two files get the same time, since ripgrep leaves the order of ties open. */
function write(dice: Dice, path: string, data: string | Buffer, how = writeFileSync) {
  mkdirSync(dirname(path), { recursive: true })
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(path)
  how(path, data)
  clock += 0.25
  lutimesSync(path, clock, clock + dice.below(1000) * 100_000)
}

const EDITS = {
  create: (dice, root) => write(dice, join(root, folder(dice), dice.pick(FILES)), content(dice)),
  ignore: (dice, root) =>
    write(dice, join(root, dice.oneIn(2) ? '' : folder(dice), dice.pick(IGNORE_FILES)), ignoreFile(dice)),
  ignoreAbove: (dice, root) => write(dice, join(root, '..', dice.pick(IGNORE_FILES)), ignoreFile(dice)),
  ignoreGlobally: (dice, root) => write(dice, join(root, '../../home/.config/git/ignore'), ignoreFile(dice)),
  repository: (dice, root) =>
    mkdirSync(join(root, dice.oneIn(2) ? '' : folder(dice), dice.pick(['.git', '.git', '.jj'])), { recursive: true }),
  link: (dice, root, path) => symlinkSync(path, join(root, folder(dice), dice.pick(['link', '.gitignore']))),
  overwrite: (dice, _, path) => write(dice, path, content(dice)),
  append: (dice, _, path) => write(dice, path, 'needle\n', appendFileSync),
  remove: (_, __, path) => rmSync(path, { recursive: true }),
  move: (dice, root, path) => renameSync(path, join(root, folder(dice), dice.pick([...FOLDERS, 'x', 'x.ts']))),
}
const BUILDING = split('create create create create create create create create create create ignore ignore repository')

/** One change. Many cannot be made, such as a file below a file, and those change nothing. */
export function edit(dice: Dice, root: string, name = dice.pick(Object.keys(EDITS))) {
  try {
    EDITS[name](dice, root, join(root, dice.pick(entries(root)) ?? 'x'))
  } catch (error) {
    if (!error.syscall) throw error
  }
}

/** Fills `top/above/root`, and returns that. `top/home` is meant to be `$HOME`. */
export function buildTree(dice: Dice, top: string) {
  const root = join(top, 'above/root')
  mkdirSync(root, { recursive: true })
  for (let i = 0; i < 45; i++) edit(dice, root, dice.pick(BUILDING))
  for (const name of ['ignoreAbove', 'ignoreGlobally', 'link']) if (dice.oneIn(2)) edit(dice, root, name)
  return root
}

function target(dice: Dice, root: string) {
  const path = withSlashes(dice.pick(entries(root)) ?? 'missing')
  if (!existsSync(join(root, path))) return 'missing'
  const near = dirname(path)
  return dice.pick([
    path,
    path,
    near,
    near,
    `./${near}`,
    `${near}/`,
    join(root, near),
    `../root/${near}`,
    `${near}/..`,
    '.',
  ])
}

/** `[kind, query]` for a workspace that spells paths as ripgrep does. */
export function query(dice: Dice, root: string) {
  const common = {
    path: dice.oneIn(3) ? target(dice, root) : undefined,
    hidden: dice.oneIn(3),
    noIgnore: dice.oneIn(6),
    types: dice.oneIn(8) ? [dice.pick(['ts', 'py', 'c', 'all'])] : [],
    globs: dice.oneIn(3) ? dice.some(1, 2, () => glob(dice, 40)) : [],
    ...(dice.oneIn(4) && { offset: dice.below(8), limit: dice.below(8) }),
  }
  if (dice.oneIn(2))
    return ['glob', { ...common, pattern: dice.oneIn(2) ? '' : glob(dice, 40), sort: dice.pick(['path', 'modified']) }]
  const flags = {
    ignoreCase: dice.oneIn(3),
    word: dice.oneIn(6),
    literal: dice.oneIn(8),
    context: dice.pick([0, 0, 0, 1, 3]),
  }
  return ['grep', { ...common, ...flags, pattern: dice.pick(PATTERNS), countByFile: dice.oneIn(2) }]
}
