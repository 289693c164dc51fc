// Fetches the hits for a map, once a first page has shown that there are too many.
import type { FileCount, GrepQuery, Workspace } from '../../search/index.js'
import { BestHits } from './best-hits.js'
import { commonFolder } from './folders.js'
import { roleOf } from './roles.js'

/** Past this many hits, only the likeliest files are searched again. A remote workspace sends each over the network. */
const MAX_HITS = { local: 100_000, virtual: 100_000, remote: 10_000 }
/** As globs, they must fit in one remote command. */
const MAX_FILES = 200

/** Source first, then the files with the most hits, as far as they fit in `maxHits`. */
function likeliest(files: FileCount[], maxHits: number): string[] {
  const top = commonFolder(files.map(({ path }) => path)).length
  const ranked = files
    .map((file) => ({ ...file, role: roleOf(file.path.slice(top)) }))
    .sort((a, b) => a.role - b.role || b.count - a.count)
  let left = maxHits
  const chosen = ranked.filter(({ count }) => {
    if (count > left) return false
    left -= count
    return true
  })
  return (chosen.length > 0 ? chosen : ranked).slice(0, MAX_FILES).map(({ path }) => path)
}

/** `files` are the counts that `query` gave. */
export async function surveyHits(workspace: Workspace, query: GrepQuery, files: FileCount[]): Promise<BestHits> {
  const limit = MAX_HITS[workspace.status().engine]
  const isTooMany = files.reduce((sum, { count }) => sum + count, 0) > limit
  const globs = isTooMany
    ? likeliest(files, limit).map((path) => `**/${path.replace(/^\//, '').replace(/[\\*?[\]{} ]/g, '\\$&')}`)
    : query.globs
  const known = new Set(files.map(({ path }) => path))
  const best = new BestHits(query)
  for await (const { matches } of workspace.grepStream({ ...query, globs, limit, context: 0, countByFile: false }))
    best.add(matches.filter(({ path }) => known.has(path)))
  return best
}
