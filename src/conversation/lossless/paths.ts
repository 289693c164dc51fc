// Says each path once: search hits go under their file, and a folder that many lines start with is named above them.
import { PREFIX } from '../../base/marks.js'

/** Stands for the folder that was last named. It shows that the path is not whole, so that it is not used as it is. */
export const FOLDER_MARK = '…/'
export const FOLDER_NOTE = `${PREFIX} ${FOLDER_MARK} below stands for `
/** `path:12:text`. A path has a dot or a slash, which tells it from the date or level at the start of a log line. */
const HIT = /^((?:[A-Za-z]:)?(?=[^\s:]*[./\\])(?=[^:]*[A-Za-z])[^\s:][^:\t]{0,400}):\d{1,9}:/
/** `path-12-text` around a hit, and `path:text` from a search without numbers. */
const CONTEXT = /^((?:[A-Za-z]:)?[^\s:]{1,400}?\.\w{1,8})-\d{1,9}-/
const BARE_HIT = /^((?:[A-Za-z]:)?[^\s:]{1,400}\.\w{1,8}):/
/** How a line of a group starts. */
const GROUPED = /^(?:\d+[:-]|:)/
/** The folder of a path at the start of a line. A line of a diff has none. */
const FOLDER = /^(?![-+])(?:[A-Za-z]:)?[^\s:*?"'<>|=(]{0,400}[\\/](?=[^\s/])/
/** The characters that naming a folder must spare, beyond the line that names it. The model has two parts to join. */
const MIN_SPARED_CHARS = 100
/** A mark takes as many tokens as this many characters of a path. */
const MARK_CHARS = 6

/** A line, split after the path of a file. `path` is empty if the line starts with none. */
interface Entry {
  path: string
  rest: string
}

function entriesOf(lines: string[]): Entry[] {
  const hits = lines.map((line) => HIT.exec(line)?.[1])
  const nextHits = hits.slice()
  for (let at = lines.length - 2; at >= 0; at--) nextHits[at] ??= nextHits[at + 1]
  let last: string | undefined
  return lines.map((line, at) => {
    // A context line may hold text that looks like a hit, so the files of the hits around it are tried first.
    const isOwner = (path: string | undefined): boolean =>
      path !== undefined && line.startsWith(path) && /^-\d+-/.test(line.slice(path.length, path.length + 11))
    const path =
      [last, nextHits[at + 1]].find(isOwner) ?? CONTEXT.exec(line)?.[1] ?? hits[at] ?? BARE_HIT.exec(line)?.[1] ?? ''
    last = path || last
    return { path, rest: line.slice(path.length) }
  })
}

/** Some hosts print a hit's path from the working folder, and that of its context lines in full. */
function isSameFile(a: Entry, b: Entry): boolean {
  if (a.path === b.path) return true
  const [short, long] = a.path.length < b.path.length ? [a, b] : [b, a]
  const isFullPath = /^(?:[A-Za-z]:)?[\\/].*[\\/]$/.test(long.path.slice(0, -short.path.length))
  const isNextLine = Number.parseInt(b.rest.slice(1), 10) === Number.parseInt(a.rest.slice(1), 10) + 1
  return isNextLine && long.rest[0] === '-' && isFullPath && long.path.endsWith(short.path)
}

/** Hits as `rg --heading` prints them. A file's only line stays as it is. */
export function groupHits(lines: string[]): string[] {
  const entries = entriesOf(lines)
  // Such a line would be read as part of the group above it.
  if (entries.some(({ path, rest }) => !path && GROUPED.test(rest))) return lines
  const grouped: string[] = []
  /** The last line of the open group, and the spellings of its path. */
  let group: { last: Entry; paths: Set<string> } | undefined
  for (const [at, entry] of entries.entries()) {
    const { path, rest } = entry
    if (!path) {
      if (rest !== '--') group = undefined
    } else if (group && (group.paths.has(path) || isSameFile(group.last, entry))) {
      group = { last: entry, paths: group.paths.add(path) }
    } else {
      const next = entries[at + (entries[at + 1]?.rest === '--' ? 2 : 1)]
      group = next?.path && isSameFile(entry, next) ? { last: entry, paths: new Set([path]) } : undefined
      if (group) grouped.push(path)
    }
    grouped.push(group && path ? rest.replace(/^[:-](?=\d+[:-])/, '') : lines[at]!)
  }
  return grouped
}

/** Of the folders above the first of `folders`, the one whose unbroken run from there spares most. */
function bestFolder(folders: string[], from: number): { folder: string; count: number } | undefined {
  let best: { folder: string; count: number; spared: number } | undefined
  let end = from
  for (let folder = folders[from]!; folder.length > MARK_CHARS; folder = folder.replace(/[^\\/]*.$/, '')) {
    while (folders[end]?.startsWith(folder)) end++
    const spared = (end - from) * (folder.length - MARK_CHARS) - folder.length
    if (spared > (best?.spared ?? MIN_SPARED_CHARS)) best = { folder, count: end - from, spared }
  }
  return best
}

/** Names a folder once for each run of paths that lie in it. Lines that start with no path do not end a run. */
export function nameFoldersOnce(lines: string[]): string[] {
  if (lines.some((line) => line.startsWith(FOLDER_MARK))) return lines
  const paths = lines.flatMap((line, at) => {
    const folder = FOLDER.exec(line)?.[0]
    return folder ? { at, folder } : []
  })
  const folders = paths.map(({ folder }) => folder)
  const shown = lines.slice()
  for (let from = 0; from < paths.length; ) {
    const { folder, count = 1 } = bestFolder(folders, from) ?? {}
    if (folder) {
      for (const { at } of paths.slice(from, from + count)) shown[at] = FOLDER_MARK + lines[at]!.slice(folder.length)
      const { at } = paths[from]!
      shown[at] = `${FOLDER_NOTE}${folder}\n${shown[at]}`
    }
    from += count
  }
  return shown
}
