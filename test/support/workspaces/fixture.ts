import { mkdirSync, symlinkSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { tempDir } from '../files.js'

export const LONG_LINE = `${'é'.repeat(15_000)} needle ${'x'.repeat(30_000)}`

/** Under the workspace's root, which lies beside `outside.txt`. */
const FILES: Record<string, string | Uint8Array> = {
  '.git/HEAD': 'needle in git\n',
  '.git/info/exclude': 'excluded.txt\n',
  '.gitignore': 'build/\n*.log\n!keep.log\n/anchored.txt\n',
  '.hidden/inner.txt': 'needle hidden folder\n',
  '.env': 'needle=secret\n',
  '.env.example': 'needle=example\n',
  '-': 'dash file\n',
  'README.md': '# Title\nNeedle with a capital\n--pre=./run.sh\n',
  'run.sh': '#!/bin/sh\n: > ran\n',
  'anchored.txt': 'needle anchored\n',
  'excluded.txt': 'needle excluded\n',
  'debug.log': 'needle ignored\n',
  'keep.log': 'needle kept\n',
  'build/out.js': 'needle built\n',
  'a/.gitignore': 'scoped.txt\n',
  'a/scoped.txt': 'needle a\n',
  'a/deep/scoped.txt': 'needle a deep\n',
  'a/anchored.txt': 'needle not anchored\n',
  'a.txt': 'needle after the folder a\n',
  'b/scoped.txt': 'needle b\n',
  'nested/.git/HEAD': 'ref\n',
  'nested/own.log': 'needle nested repository\n',
  'src/app.ts': 'const one = 1\nconst needle = 2\nconst three = 3\n',
  'src/lib/util.ts': 'needles\nneedle()\n',
  'pkg/src/other.ts': 'needle pkg\n',
  'context.txt': 'one\nhit 2\nthree\nhit 4\nhit 5\nsix\nseven\neight\nnine\nhit 10\n',
  'long.txt': `before\n${LONG_LINE}\nafter\n`,
  'bytes/binary.bin': 'needle\0binary\n',
  'bytes/crlf.txt': 'needle crlf\r\nsecond\r\n',
  'bytes/latin1.txt': Buffer.from('needle caf\xe9\n', 'latin1'),
  'bytes/no-newline.txt': 'needle 100% \\n "quoted" \t~ 漢字 😀',
  'bytes/utf16.txt': Buffer.from('\ufeffneedle wide\n', 'utf16le'),
  "odd/it's.txt": 'needle apostrophe\n',
  'odd/say "hi".txt': 'needle quotes\n',
  'odd/two  spaces.txt': 'needle spaces\n',
  'odd/new\nline.txt': 'needle newline\n',
  'odd/$(touch ran) `touch ran`;.txt': 'needle shell\n',
  'odd/[x] 50%/back\\slash é.txt': 'needle brackets\n',
}

const EMPTY_FOLDERS = ['empty', 'loop']

/** Each link and its target. */
const LINKS = {
  'loop/up': '..',
  'loop/self': 'self',
  'link.ts': 'src/app.ts',
  escape: '../outside.txt',
  'env-link': '.env',
  'loop/out': '../..',
  'loop/void': '../../nope',
}

/** From the oldest to the newest. */
export const BY_AGE = ['src/lib/util.ts', 'pkg/src/other.ts', 'src/app.ts']

const timeOf = (path: string) => new Date(Date.UTC(2020, 0, 1 + BY_AGE.indexOf(path)))

/** Writes the fixture to disk, and returns the root. */
export function fixtureOnDisk() {
  const entries = Object.entries(FILES).map(([path, content]) => [`the 'root'/${path}`, content])
  const root = join(tempDir({ 'outside.txt': 'needle outside\n', ...Object.fromEntries(entries) }), "the 'root'")
  for (const folder of EMPTY_FOLDERS) mkdirSync(join(root, folder))
  for (const [link, target] of Object.entries(LINKS)) symlinkSync(target, join(root, link))
  for (const path of BY_AGE) utimesSync(join(root, path), timeOf(path), timeOf(path))
  return root
}

/** Writes the fixture through just-bash's filesystem interface, and returns the root. */
export async function fixtureIn(fs) {
  const root = "/home/the 'root'"
  for (const folder of new Set([...EMPTY_FOLDERS, ...Object.keys(FILES).map(dirname)])) {
    await fs.mkdir(join(root, folder), { recursive: true })
  }
  await fs.writeFile('/home/outside.txt', 'needle outside\n')
  for (const [path, content] of Object.entries(FILES)) await fs.writeFile(`${root}/${path}`, Buffer.from(content))
  for (const [link, target] of Object.entries(LINKS)) await fs.symlink(target, `${root}/${link}`)
  for (const path of BY_AGE) await fs.utimes(`${root}/${path}`, timeOf(path), timeOf(path))
  return root
}
