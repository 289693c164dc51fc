/** Sums up a list of files by folder, whichever tool listed them. */
import { groupBy, listWithin } from '../../collections.js'
import { addDigest, cut, keep, type Line, sizeOf } from '../../line.js'
import { PREFIX } from '../../marks.js'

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
  for (const { line } of rare
    .sort((a, b) => a.length - b.length)
    .flat()
    .slice(0, MAX_ODD))
    keep(line)
  lines.forEach(cut)
  addDigest(lines.at(-1)!, [`${PREFIX} ${entries.length} entries in all, by folder:`, ...describe(files, room)])
}

function typeOf({ name }: Entry): string {
  const dot = name.lastIndexOf('.')
  return dot >= 0 && name.length - dot <= 10 && !/^\d+$/.test(name.slice(dot + 1)) ? name.slice(dot) : ''
}

function describe(files: Entry[], room: number): string[] {
  const folders = [...groupBy(files, folderAtDepth(files))].map(([folder, inside]) => ({
    folder,
    types: [...groupBy(inside, typeOf)].map(([type, same]) => ({
      type,
      names: same.map((entry) => entry.folder.slice(folder.length) + entry.name),
    })),
  }))
  const groups = folders.flatMap(({ types }) => types.map(({ names }) => names))
  const spare = room - folders.reduce((sum, { folder }) => sum + folder.length, 0)
  const limit = largestListed(groups, spare)
  // With only a heap or two there is no structure to show, and some names say more than a count.
  const heaps = groups.filter((names) => names.length > limit || isGenerated(names)).length
  const heapRoom = heaps <= 3 && room >= DIGEST_CHARS ? WHOLE_CHARS / heaps : 0
  const described = folders.map(({ folder, types }) => {
    const parts = types.map(({ type, names }) => {
      if (names.length <= limit && !isGenerated(names)) return names.join(' ')
      const count = `${names.length} ${type ? `*${type}` : 'others'}`
      return heapRoom ? `${count} (${listWithin(names, heapRoom, ' ')})` : count
    })
    const lone = types.length === 1 && types[0]!.names.length === 1 && limit > 0
    return lone ? folder + parts[0] : `${folder || './'}: ${listWithin(parts, WHOLE_CHARS + room)}`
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

/** The size of the largest group whose names are spelled out, when smaller groups come first. */
function largestListed(groups: string[][], room: number): number {
  let left = room
  let limit = 0
  for (const [size, same] of [...groupBy(groups, (names) => names.length)].sort((a, b) => a[0] - b[0])) {
    for (const names of same) left -= names.join(' ').length + 1
    if (left < 0) break
    limit = size
  }
  return limit
}
