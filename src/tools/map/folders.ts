// The part of a map that says where the results lie.
import type { FileCount } from '../../search/index.js'
import { estimateTokens } from '../../tokens/estimate.js'
import { printablePath } from '../search-hints.js'

/** Enough for about 300 folders. */
const MAX_TOKENS = 1700
/** Only the largest folders are broken down, and only into their largest parts. */
const MAX_OPENED = 6
const MAX_PARTS = 6

interface Folder {
  /** Ends in `/`. It is empty for the files that lie in no folder. */
  name: string
  count: number
  files: FileCount[]
}

/** The deepest folder that holds all of `paths`: empty, or ending in `/`. */
export function commonFolder(paths: string[]): string {
  const parent = (path: string): string => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
  let folder = parent(paths[0] ?? '')
  for (const path of paths) while (!path.startsWith(folder)) folder = folder === '/' ? '' : parent(folder)
  return folder
}

/** The folders in `above`, the largest first. */
function foldersIn(above: string, files: FileCount[]): Folder[] {
  const folders = new Map<string, Folder>()
  for (const file of files) {
    const name = file.path.slice(above.length, file.path.indexOf('/', above.length) + 1)
    const folder = folders.get(name) ?? { name, count: 0, files: [] }
    folders.set(name, folder)
    folder.count += file.count
    folder.files.push(file)
  }
  return [...folders.values()].sort((a, b) => b.count - a.count)
}

/** Such as ` (a/ 20, b/ 3, …)`, from the level where the folder's results part ways. */
function breakdown(path: string, files: FileCount[]): string {
  const fork = commonFolder(files.map((file) => file.path))
  const between = fork.slice(path.length)
  const inner = foldersIn(fork, files).filter(({ name }) => name !== '')
  const count = files.reduce((sum, file) => sum + file.count, 0)
  const parts = inner.length === 0 && between ? [{ name: '', count }] : inner
  const listed = parts.slice(0, MAX_PARTS).map(({ name, count }) => `${printablePath(between + name)} ${count}`)
  return parts.length === 0 ? '' : ` (${listed.join(', ')}${parts.length > MAX_PARTS ? ', …' : ''})`
}

/** A heading, then a row for each of the topmost folders among which the results are spread. */
export function folderCounts(files: FileCount[]): string[] {
  const top = commonFolder(files.map(({ path }) => path))
  const folders = foldersIn(top, files)
  if (folders.length === 1) return top && files.length > 1 ? [`All are in ${printablePath(top)}`] : []
  const rows = [top ? `By folder, in ${printablePath(top)}:` : 'By folder:']
  let tokens = 0
  for (const [index, { name, count, files: inside }] of folders.entries()) {
    const parts = name && index < MAX_OPENED ? breakdown(top + name, inside) : ''
    const row = `${name ? printablePath(name) : './'} ${count}${parts}`
    tokens += estimateTokens(`${row}\n`)
    if (tokens > MAX_TOKENS) {
      const rest = folders.slice(index)
      return [...rows, `${rest.length} smaller folders: ${rest.reduce((sum, folder) => sum + folder.count, 0)}`]
    }
    rows.push(row)
  }
  return rows
}
