// What a model sees of a search with more results than a page: where they lie, and the best of them. The first page in
// path order would cost four times as much, and often holds nothing of the source.
import type { FileCount } from '../../search/index.js'
import { estimateTokens } from '../../tokens/estimate.js'
import { printablePath, whereMatchesLie } from '../search-hints.js'
import type { BestHits, Hit } from './best-hits.js'
import { commonFolder, folderCounts } from './folders.js'
import { roleOf } from './roles.js'

/** Of the whole map. The caller adds a line on how to go on. */
const MAX_TOKENS = 2400
/** The results get this much however many folders there are. */
const LEAST_RESULT_TOKENS = 600
const LEAST_PATHS_PER_FOLDER = 5

export interface SearchMap<Item> {
  text: string
  /** The results that the text shows. */
  shown: Item[]
}

/** The first of `items`, at most `most`, whose text fits beside `overview`. */
function fitting<Item>(items: Item[], most: number, overview: string[], textOf: (item: Item) => string): Item[] {
  let left = Math.max(MAX_TOKENS - estimateTokens(overview.join('\n')), LEAST_RESULT_TOKENS)
  const end = items.findIndex((item, index) => {
    left -= estimateTokens(`${textOf(item)}\n`)
    return index >= most || (left < 0 && index > 0)
  })
  return end < 0 ? items : items.slice(0, end)
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}

/** `files` are all that match. At most `most` hits are shown, each as `row` spells it under its file's name. */
export function grepMap(
  best: BestHits,
  files: FileCount[],
  most: number,
  row: (lineNumber: number, text: string) => string,
): SearchMap<Hit> {
  const counts = new Map(files.map(({ path, count }) => [path, count]))
  const total = files.reduce((sum, { count }) => sum + count, 0)
  const overview = [...whereMatchesLie(files, total, printablePath), ...folderCounts(files)]
  const heading = (path: string): string => `${printablePath(path)} (${counts.get(path)})`
  const rowOf = ({ lineNumber, line }: Hit): string => row(lineNumber, best.excerpt(line))
  const { definitions, others } = best.ranked(files.length)

  let lastPath: string | undefined
  const shown = fitting([...definitions, ...others], most, overview, (hit) => {
    const opening = hit.path === lastPath ? '' : `${heading(hit.path)}\n`
    lastPath = hit.path
    return opening + rowOf(hit)
  })
  const section = (title: string, hits: Hit[]): string[] => {
    const rows = [...groupBy(hits, ({ path }) => path)].flatMap(([path, inFile]) => [
      heading(path),
      ...inFile.sort((a, b) => a.lineNumber - b.lineNumber).map(rowOf),
    ])
    return rows.length > 0 ? ['', title, ...rows] : []
  }
  const lines = [
    `Found ${shown.length} of ${total} matches`,
    ...overview,
    ...section('Definitions:', shown.slice(0, definitions.length)),
    ...section("Best matches, source first, with each file's count:", shown.slice(definitions.length)),
  ]
  return { text: lines.join('\n'), shown }
}

/** For a glob or a find: source first, then the shallowest, with a cap for each folder. A folder's path ends in `/`. */
export function pathMap(paths: string[], most: number): SearchMap<string> {
  const top = commonFolder(paths).length
  const folders = groupBy(paths, (path) => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1))
  const cap = Math.max(LEAST_PATHS_PER_FOLDER, Math.ceil(most / folders.size))
  const ranked = [...folders]
    .flatMap(([folder, inside]) => {
      const depth = folder.split('/').length
      const judged = inside.map((path) => ({ path, depth, role: roleOf(path.slice(top)) }))
      return judged.sort((a, b) => a.role - b.role).slice(0, cap)
    })
    .sort((a, b) => a.role - b.role || a.depth - b.depth)
  const overview = folderCounts(paths.map((path) => ({ path, count: 1 })))
  const shown = fitting(ranked, most, overview, ({ path }) => printablePath(path, Infinity))
    .sort((a, b) => a.role - b.role || (a.path < b.path ? -1 : 1))
    .map(({ path }) => path)
  const title = `Source first, at most ${cap} from each folder:`
  const rows = shown.map((path) => printablePath(path, Infinity))
  return { text: [`Found ${shown.length} of ${paths.length} paths`, ...overview, '', title, ...rows].join('\n'), shown }
}
