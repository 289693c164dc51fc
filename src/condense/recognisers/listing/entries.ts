/** Sums up a list of files by folder, whichever tool listed them. */

import { PREFIX } from '../../../base/marks.js'
import { groupBy, listWithin } from '../../collections.js'
import { addDigest, cut, keep, type Line, sizeOf } from '../../line.js'

/** A listing up to this size is shown whole: the names are what was asked for. */
export const WHOLE_CHARS = 6000
const DIGEST_CHARS = 3500
const MAX_FOLDERS = 120
const MAX_ODD = 15

export interface Entry {
  line: Line
  /** With its final slash, or empty. */
  folder: string
  name: string
}

export function entryOf(line: Line, path: string): Entry {
  const start = Math.max(path.lastIndexOf('/', path.length - 2), path.lastIndexOf('\\')) + 1
  return { line, folder: path.slice(0, start), name: path.slice(start) }
}

/** The value of `12`, `1.5` with `M`, or `1,5` with `M`. */
export function amountOf(digits: string, unit: string): number {
  return Number.parseFloat(digits.replace(',', '.')) * 1024 ** ' KMGT'.indexOf(unit || ' ')
}

/** Keeps the entries of a rare type as they are, and puts a digest of the folders in place of the others. */
export function foldEntries(entries: Entry[], wholeChars = WHOLE_CHARS, room = DIGEST_CHARS): void {
  const lines = entries.map(({ line }) => line)
  if (sizeOf(lines) <= wholeChars) {
    lines.forEach(keep)
    return
  }
  const folders = new Set(entries.map(({ folder }) => folder.slice(0, -1)))
  const files = entries.filter(({ folder, name }) => !folders.has(folder + name.replace(/\/$/, '')))
  const rare = [...groupBy(files, typeOf).values()].filter((same) => same.length <= Math.min(3, files.length / 25))
  // Where many types are rare, as in most projects' roots, none stands out, and the digest names them.
  if (rare.flat().length <= MAX_ODD) for (const { line } of rare.flat()) keep(line)
  lines.forEach(cut)
  addDigest(lines.at(-1)!, [`${PREFIX} ${entries.length} entries in all, by folder:`, ...describe(files, room)])
}

function typeOf({ name }: Entry): string {
  const dot = name.lastIndexOf('.')
  return dot >= 0 && name.length - dot <= 10 && !/^\d+$/.test(name.slice(dot + 1)) ? name.slice(dot) : ''
}

/** The files of one type in one folder. */
interface Group {
  type: string
  names: string[]
  /** Groups are spelled out in order of this: the small before the large, the shallow before the deep. */
  rank: number
}

function describe(files: Entry[], room: number): string[] {
  const folders = [...groupBy(files, folderAtDepth(files))].map(([folder, inside]) => {
    const depth = folder.split(/[/\\]/).length
    const groups = [...groupBy(inside, typeOf)].map(([type, same]): Group => {
      const names = same.map((entry) => entry.folder.slice(folder.length) + entry.name)
      return { type, names, rank: isGenerated(names) ? Number.POSITIVE_INFINITY : names.length * depth ** 2 }
    })
    return { folder, groups }
  })
  const all = folders.flatMap(({ groups }) => groups)
  const limit = lastRankListed(all, room - folders.reduce((sum, { folder }) => sum + folder.length, 0))
  // With only a heap or two there is no structure to show, and some names say more than a count.
  const heaps = all.filter(({ rank }) => rank > limit).length
  const heapRoom = heaps <= 3 && room >= DIGEST_CHARS ? WHOLE_CHARS / heaps : 0
  const tell = ({ type, names, rank }: Group): string => {
    if (rank <= limit || names.length === 1) return names.join(' ')
    const count = `${names.length} ${type ? `*${type}` : 'others'}`
    return heapRoom ? `${count} (${listWithin(names, heapRoom, ' ')})` : count
  }
  const described = folders.map(({ folder, groups }) => {
    if (groups.length === 1 && groups[0]!.names.length === 1) return folder + groups[0]!.names[0]
    return `${folder || './'}: ${listWithin(groups.map(tell), WHOLE_CHARS + room)}`
  })
  return [listWithin(described, 2 * WHOLE_CHARS, '\n')]
}

/** Names with a hash in them are dear in tokens and tell nothing. */
function isGenerated(names: string[]): boolean {
  return names.length > 1 && names.every((name) => /[0-9a-f]{8}/.test(name))
}

/** Names each file's folder, cut off at the greatest depth that leaves few enough folders to show. */
function folderAtDepth(files: Entry[]): (entry: Entry) => string {
  const parts = [...new Set(files.map(({ folder }) => folder))].map((folder) => folder.split(/(?<=[/\\])/))
  const at = (depth: number): string[] => parts.map((part) => part.slice(0, depth).join(''))
  const deepest = Math.min(
    30,
    parts.reduce((most, part) => Math.max(most, part.length), 0),
  )
  let depth = 1
  for (let count = new Set(at(1)).size; depth < deepest; depth++) {
    const next = new Set(at(depth + 1)).size
    if (next > MAX_FOLDERS && count > 3) break
    count = next
  }
  const shortened = new Map(at(depth).map((folder, index) => [parts[index]!.join(''), folder]))
  return ({ folder }) => shortened.get(folder)!
}

function lastRankListed(groups: Group[], room: number): number {
  let left = room
  let limit = 0
  for (const [rank, same] of [...groupBy(groups, (group) => group.rank)].sort((a, b) => a[0] - b[0])) {
    for (const { names } of same) left -= names.join(' ').length + 1
    if (left < 0 || !Number.isFinite(rank)) break
    limit = rank
  }
  return limit
}
