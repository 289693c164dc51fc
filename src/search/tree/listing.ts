import { errorMessage } from '../../base/text.js'
import { SearchError } from '../errors.js'
import { type CheckedFind, checkFind, findMatcher } from '../listing/find-query.js'
import { checkLs, type ListedEntry, lsPage } from '../listing/ls-query.js'
import type { CheckedQuery } from '../query.js'
import { RunningQueries } from '../running.js'
import type { FindQuery, Listing, LsQuery, LsResult, PathsResult } from '../types.js'
import type { Boundary } from './place.js'
import { notAFolder } from './place.js'
import type { Tree, TreeEntry } from './tree.js'
import { type Visit, Walk } from './walk.js'

/** `find` and `ls` over a tree: for local and for virtual workspaces. */
export class TreeListing implements Listing {
  protected readonly queries = new RunningQueries()

  constructor(
    protected readonly tree: Tree,
    protected readonly boundary: Boundary,
  ) {}

  async find(query: FindQuery): Promise<PathsResult> {
    const checked = checkFind(query, this.boundary)
    return this.queries.run(checked.signal, (signal) => this.walk(checked, signal))
  }

  /** `known` are the folder's entries, if the caller has them. */
  async ls(query: LsQuery = {}, known?: TreeEntry[]): Promise<LsResult> {
    const checked = checkLs(query, this.boundary)
    return this.queries.run(checked.signal, () => this.list(checked, known))
  }

  async close(): Promise<void> {
    this.queries.close()
  }

  private async locateFolder(path: string | undefined): ReturnType<Tree['locate']> {
    const place = await this.tree.locate(path)
    if (!place.base.endsWith('/')) throw notAFolder(path)
    return place
  }

  private async walk(query: CheckedFind, signal: AbortSignal): Promise<PathsResult> {
    const walk = new Walk(this.tree, await this.locateFolder(query.path), query.selection, signal)
    const matches = findMatcher(query.pattern)
    const paths: string[] = []
    let total = 0
    const visit: Visit = (path, kind) => {
      const isFolder = kind === 'folder'
      if ((query.type && isFolder !== (query.type === 'directory')) || !matches(path)) return
      if (total++ >= query.offset && paths.length < query.limit) paths.push(walk.spell(isFolder ? `${path}/` : path))
    }
    await walk.run(visit, { requireGit: false })
    return { paths, total, ...walk.notes(total) }
  }

  private async list(query: CheckedQuery, known: TreeEntry[] | undefined): Promise<LsResult> {
    const { base, start } = await this.locateFolder(query.path)
    const entries =
      known ??
      (await this.tree.list(base).catch((error) => {
        throw new SearchError('UNAVAILABLE', `Cannot read directory: ${errorMessage(error)}`, { cause: error })
      }))
    const followed = await Promise.all(entries.map((entry) => this.follow(base, entry)))
    return lsPage(followed.flat(), start.real, query)
  }

  private async follow(folder: string, { name, kind, error }: TreeEntry): Promise<ListedEntry[]> {
    if (kind !== 'link') return error ? [] : [{ name, isFolder: kind === 'folder' }]
    const target = await this.tree.stat(folder + name).catch(() => undefined) // As in Pi, a link to nothing is left out.
    return target ? [{ name, isFolder: target.kind === 'folder' }] : []
  }
}
