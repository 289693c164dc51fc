import { SearchError } from '../errors.js'
import { isGone, reasonFor } from '../local/disk.js'
import { Control, type Job, type Place } from '../local/job.js'
import { Filter } from '../select/filter.js'
import { PassedOverLog } from '../select/passed-over.js'
import { type Reading, readFolderRules, readGlobalRules, readScope } from '../select/rule-files.js'
import type { IgnoreScope } from '../select/scope.js'
import type { Skipped } from '../types.js'
import { type FileNode, FolderNode } from './nodes.js'
import { Tracked } from './stamp.js'
import { type Tree, Unfit } from './tree.js'

/** What a query selects from the tree. */
export interface Selected {
  /** In path order. */
  files: FileNode[]
  /** Those of them that no watch vouches for. */
  doubtful: FileNode[]
  skipped: Skipped[]
  passedOver: PassedOverLog
}

interface Visit extends Selected {
  job: Omit<Job, 'action'>
}

function* readRootScope({ root, gitHome }: Place): Reading<IgnoreScope> {
  return (yield* readScope(root, root)).withGlobal(yield* readGlobalRules(gitHome, root))
}

/** Walks the resident tree as `Walker` walks the disk. What the ignore rules say is kept until they change. */
export class Selector {
  private rootScope: { gitHome: string; tracked: Tracked<IgnoreScope> } | undefined

  constructor(private readonly tree: Tree) {}

  /** Undefined if the target cannot be reached from the root by listing folders. */
  select(job: Visit['job']): Selected | undefined {
    const { place, selection } = job
    let folder = this.tree.top
    let outer = selection.noIgnore ? undefined : this.scopeOfRoot(place)
    for (const name of place.start.real.split('/').slice(0, -1)) {
      const child = this.refresh(folder) === undefined && folder.child(name)
      if (!(child instanceof FolderNode)) return undefined
      outer &&= this.updateScope(folder, outer, place)
      folder = child
    }
    const visit: Visit = { job, files: [], doubtful: [], skipped: [], passedOver: new PassedOverLog() }
    this.visit(visit, folder, outer, Filter.at(place.start, selection), 0)
    return visit
  }

  /** `outer` is undefined under `noIgnore`. */
  private visit(visit: Visit, folder: FolderNode, outer: IgnoreScope | undefined, filter: Filter, depth: number): void {
    const { job, files, doubtful } = visit
    if (job.control[Control.stop] !== 0) throw new SearchError('ABORTED', 'The search was aborted.')
    const error = this.refresh(folder)
    if (error !== undefined) {
      if (!isGone(error)) visit.skipped.push({ path: fromTarget(folder, job.place), reason: reasonFor(error) })
      return
    }
    const scope = outer && this.updateScope(folder, outer, job.place)
    const { children, watchId } = folder
    for (let i = 0; i < children.length; i++) {
      const child = children[i]!
      const isFolder = child instanceof FolderNode
      const decision = filter.decide(child.name, isFolder, scope && child.verdict)
      if (decision === 'unwanted') continue
      if (decision !== 'take')
        visit.passedOver.note(decision, fromTarget(folder, job.place), depth, child.name, isFolder)
      else if (isFolder) this.visit(visit, child, scope, filter.enter(child.name), depth + 1)
      else {
        files.push(child)
        if (child.vouchedBy !== watchId) doubtful.push(child)
      }
    }
  }

  /** Returns the error if the folder cannot be listed. */
  private refresh(folder: FolderNode): unknown {
    try {
      this.tree.refresh(folder)
      return undefined
    } catch (error) {
      if (error instanceof Unfit) throw error
      return error
    }
  }

  private scopeOfRoot(place: Place): IgnoreScope {
    const gitHome = `${place.gitHome.home}\0${place.gitHome.configHome}`
    if (this.rootScope?.gitHome !== gitHome || !this.rootScope.tracked.isCurrent())
      this.rootScope = { gitHome, tracked: new Tracked(readRootScope(place)) }
    return this.rootScope.tracked.value
  }

  /** For the root, `outer` is its own scope. A scope that comes out the same is kept, and with it all those below. */
  private updateScope(folder: FolderNode, outer: IgnoreScope, { root }: Place): IgnoreScope {
    const isRoot = folder === this.tree.top
    const stale = !isRoot && folder.ruleNames.length > 0 && !folder.rules?.isCurrent()
    if (stale) folder.rules = new Tracked(readFolderRules(root + folder.path, root, folder.ruleNames))
    else if (folder.outerScope === outer) return folder.scope!
    const fresh = isRoot ? outer : outer.enter(folder.name, folder.rules?.value)
    const scope = folder.scope?.equals(fresh) ? folder.scope : fresh
    for (const child of folder.children) child.verdict = scope.verdict(child.name, child instanceof FolderNode)
    folder.outerScope = outer
    folder.scope = scope
    return scope
  }
}

function fromTarget(folder: FolderNode, place: Place): string {
  return folder.path.slice(place.start.real.length)
}
