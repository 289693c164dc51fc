// `npm run bench -- workspaces [FILES]`: grep over just-bash's memory filesystem beside just-bash's own `rg`, and what a
// warm remote query costs. The remote "sandbox" is `sh` on this machine, so its times hold no network.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { rgPath } from '@vscode/ripgrep'
import { type FileSystem, openWorkspace, rgCommand, type Shell } from '../src/index.js'
import { ensureFixture } from '../test/harness/fixtures.js'
import { run } from '../test/harness/process.js'

const FILES = Number(process.argv[2] ?? 2000)
const ROUNDS = 7
const TARGET = 50
/** just-bash's `rg` is smart-case unless it gets `-s`, which is much faster. */
const SEARCHES = [
  { pattern: 'needle', flags: '' },
  { pattern: 'needle', flags: '-s ' },
  { pattern: String.raw`function\s+\w+7Handler`, flags: '' },
]

/** About 3.4 KB of code. One file in a hundred holds the needle. */
function source(index: number): string {
  const functions = Array.from(
    { length: 32 },
    (_, i) =>
      `export function step${index * 32 + i}Handler(input) {\n  const total = input.length + ${i}\n  return format(total, 'row')\n}\n`,
  )
  return `${functions.join('')}${index % 100 === 0 ? '// needle\n' : ''}`
}

const tree = Array.from({ length: FILES }, (_, i) => [`pkg${i % 20}/src/part${i % 7}/file${i}.ts`, source(i)] as const)

async function timed<T>(rounds: number, work: () => Promise<T>): Promise<{ ms: number; value: T }> {
  const results = []
  for (let round = 0; round < rounds; round++) {
    const start = performance.now()
    results.push({ value: await work(), ms: performance.now() - start })
  }
  return results.sort((a, b) => a.ms - b.ms)[rounds >> 1]!
}

async function memory(): Promise<void> {
  const { Bash, InMemoryFs } = await import(pathToFileURL(join(await ensureFixture('sandboxes'), 'virtual.js')).href)
  const fs = new InMemoryFs(Object.fromEntries(tree.map(([path, text]) => [`/work/${path}`, text])))
  const workspace = await openWorkspace({ root: '/work', fs })
  // The least that the contract asks of a filesystem, which leaves no shortcut.
  const least = Object.fromEntries(['readdir', 'stat', 'readFileBuffer'].map((name) => [name, fs[name].bind(fs)]))
  const plain = await openWorkspace({ root: '/work', fs: least as unknown as FileSystem })
  const [stock, shadowed] = [[], [rgCommand()]].map((customCommands) => new Bash({ fs, cwd: '/work', customCommands }))
  const rows = []
  for (const { pattern, flags } of SEARCHES) {
    const command = `rg ${flags}'${pattern}'`
    const count = async (bash: typeof stock): Promise<number> =>
      (await bash.exec(command)).stdout.split('\n').length - 1
    const theirs = await timed(3, () => count(stock))
    const ours = await timed(ROUNDS, async () => (await workspace.grep({ pattern, limit: Infinity })).matches.length)
    const threeCalls = await timed(ROUNDS, () => plain.grep({ pattern, limit: Infinity }))
    const inShell = await timed(ROUNDS, () => count(shadowed))
    if (ours.value !== theirs.value || inShell.value !== theirs.value)
      throw new Error(`The counts differ for ${command}.`)
    rows.push({
      command,
      lines: ours.value,
      'just-bash ms': Math.round(theirs.ms),
      'grep ms': Number(ours.ms.toFixed(1)),
      'three calls ms': Number(threeCalls.ms.toFixed(1)),
      'rgCommand ms': Number(inShell.ms.toFixed(1)),
      [`grep's lead (target ${TARGET}x)`]: `${Math.round(theirs.ms / ours.ms)}x`,
      'with three calls': `${Math.round(theirs.ms / threeCalls.ms)}x`,
    })
  }
  console.table(rows)

  async function readAll(path: string): Promise<void> {
    if (!(await fs.stat(path)).isDirectory) return fs.readFileBuffer(path)
    for (const name of await fs.readdir(path)) await readAll(`${path}/${name}`)
  }
  const { ms } = await timed(ROUNDS, () => readAll('/work'))
  console.log(`Those three calls alone, with no search: ${ms.toFixed(1)} ms`)
}

async function remote(root: string): Promise<void> {
  for (const [path, text] of tree) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  const env = { ...process.env, PATH: `${dirname(rgPath)}${delimiter}${process.env.PATH}` }
  let sizes: number[] = []
  const shell: Shell = {
    async exec(command) {
      const { exitCode, stdout, stderr } = await run('sh', ['-c', command], { env })
      sizes.push(stdout.length + stderr.length)
      return { exitCode, output: stdout + stderr }
    },
    upload: () => Promise.reject(new Error('ripgrep is on PATH.')),
  }
  const workspace = await openWorkspace({ root, shell })
  await workspace.ready()
  const queries = {
    'grep needle': () => workspace.grep({ pattern: 'needle' }),
    'grep const, 100 with context 2': () => workspace.grep({ pattern: 'const', limit: 100, context: 2 }),
    'grep without a match': () => workspace.grep({ pattern: 'absent' }),
    'find *.ts, 100': () => workspace.find({ pattern: '*.ts', limit: 100 }),
    ls: () => workspace.ls(),
  }
  const rows = []
  for (const [query, ask] of Object.entries(queries)) {
    sizes = []
    const { ms, value } = await timed<{ total: number }>(ROUNDS, ask)
    rows.push({
      query,
      total: value.total,
      'round trips': sizes.length / ROUNDS,
      'bytes back': sizes[0],
      ms: Math.round(ms),
    })
  }
  console.table(rows)
}

console.log(`${FILES} files, ${(tree.reduce((sum, [, text]) => sum + text.length, 0) / 1e6).toFixed(1)} MB. Medians.`)
await memory()
const root = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
try {
  await remote(root)
} finally {
  rmSync(root, { recursive: true, force: true })
}
