import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { extname, join } from 'node:path'
import { rgPath } from '@vscode/ripgrep'
import { ROOT } from '../../scripts/paths.js'
import { runOk } from '../../test/harness/process.js'

const SMALL_FOLDER_FILES = 200
/** Leaves out compiled programs and generated data, which a source tree has few of. */
const MAX_COPIED_BYTES = 512 << 10

export interface Corpus {
  root: string
  files: number
  /** Drawn from files at random, with a fixed seed. */
  identifiers: string[]
  /** For the most common extension. */
  glob: string
  /** The folder whose number of files is nearest to 200. */
  smallFolder: { path: string; files: number }
}

/** A copy of this project's `node_modules`, away from its ignore files. It is removed when the process exits. */
export function installedTree(): string {
  const copy = mkdtempSync(join(tmpdir(), 'winnow-bench-'))
  process.on('exit', () => rmSync(copy, { recursive: true, force: true }))
  const filter = (path: string) => (statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) <= MAX_COPIED_BYTES
  cpSync(realpathSync(join(ROOT, 'node_modules')), copy, { recursive: true, filter })
  return copy
}

function tally(keys: string[]): [string, number][] {
  const counts = new Map<string, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return [...counts]
}

function drawIdentifiers(root: string, files: string[], count: number): string[] {
  let state = 1
  const pick = <Item>(items: Item[]): Item | undefined => {
    state = (state * 48271) % 0x7fffffff
    return items[state % items.length]
  }
  const identifiers: string[] = []
  for (let tries = 0; identifiers.length < count && tries < 20 * count; tries++) {
    const text = readFileSync(join(root, pick(files)!), 'latin1')
    // A name with an underscore or an inner capital, as opposed to a keyword or a word in a comment.
    const names = new Set(text.match(/\b[A-Za-z][A-Za-z\d]*(?:_[A-Za-z]|[a-z][A-Z])\w*/g))
    const name = text.includes('\0')
      ? undefined
      : pick([...names].filter((word) => word.length >= 6 && word.length <= 60))
    if (name) identifiers.push(name)
  }
  return identifiers
}

export async function describeCorpus(root: string, identifiers: number): Promise<Corpus> {
  const listing = await runOk(rgPath, ['--no-config', '--files', '--sort=path', '--path-separator=/'], { cwd: root })
  const files = listing.split('\n').slice(0, -1)
  const [extension = ''] = tally(files.map(extname).filter(Boolean)).sort((a, b) => b[1] - a[1])[0] ?? []
  const folders = files.flatMap((file) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index)))
  const distance = ([, count]: [string, number]) => Math.abs(count - SMALL_FOLDER_FILES)
  const [path, count] = tally(folders).sort((a, b) => distance(a) - distance(b))[0] ?? ['.', files.length]
  return {
    root,
    files: files.length,
    identifiers: drawIdentifiers(root, files, identifiers),
    glob: `*${extension}`,
    smallFolder: { path: join(root, path), files: count },
  }
}
