import { SearchError } from '../errors.js'
import { isGone, reasonFor } from '../local/disk.js'
import { Control, type Job, type Place } from '../local/job.js'
import type { BytePath } from '../select/byte-path.js'
import type { Filter } from '../select/filter.js'
import { PassedOverLog } from '../select/passed-over.js'
import { type Reading, readFolderRules, readGlobalRules, readScope } from '../select/rule-files.js'
import type { IgnoreScope } from '../select/scope.js'
import type { Skipped } from '../types.js'
import { FileNode, FolderNode } from './nodes.js'
import { Tracked } from './stamp.js'
import { type Tree, Unfit } from './tree.js'

/** What a walk of the tree found. Paths start from the target. */
export interface Selected {
  /** In path order. */
  files: FileNode[]
  skipped: Skipped[]
  passedOver: PassedOverLog
  /** The hidden and ignored folders that it did not enter. */
  closedFolders: BytePath[]
  /** What it depends on: the tree as of this version, the folders that no watch vouches for, and ignore files. */
  version: number
  unwatched: FolderNode[]
  rules: Tracked<unknown>[]
}

interface Visit {
  found: Selected
  place: Place
  control: Int32Array
}

function* readRootScope({ root, gitHome }: Place): Reading<IgnoreScope> {
  return (yield* readScope(root, root)).withGlobal(yield* readGlobalRules(gitHome, root))
}

/** Whether the folder's own watch would hear of any change to its rules. */
function isWatched(folder: FolderNode, rules: Tracked<unknown>): boolean {
  const isPlainFile = (name: BytePath) => name !== '.git' && folder.child(name) instanceof FileNode
  return folder.watchId !== 0 && !rules.changesUnheard && folder.ruleNames.every(isPlainFile)
}

/** Walks the resident tree as `Walker` walks the disk. What the ignore rules say is kept until they change. */
export class Selector {
  private rootScope: { gitHome: string; tracked: Tracked<IgnoreScope> } | undefined

  constructor(private readonly tree: Tree) {}

  /** Undefined if the target cannot be reached from the root by listing folders. */
  select({ place, selection, control }: Omit<Job, 'action'>, filter: Filter): Selected | undefined {
    const passedOver = new PassedOverLog()
    const found: Selected = {
      files: [],
      skipped: [],
      passedOver,
      closedFolders: [],
      version: 0,
      unwatched: [],
      rules: [],
    }
    const visit = { found, place, control }
    let folder = this.tree.top
    let outer = selection.noIgnore ? undefined : this.scopeOfRoot(visit)
    for (const name of place.start.real.split('/').slice(0, -1)) {
      const child = this.enter(visit, folder) === undefined && folder.child(name)
      if (!(child instanceof FolderNode)) return undefined
      outer &&= this.updateScope(visit, folder, outer)
      folder = child
    }
    this.visit(visit, folder, outer, filter, 0)
    found.version = this.tree.version
    return found
  }

  /** Whether the same walk would find the same now. */
  isCurrent({ version, unwatched, rules }: Selected): boolean {
    const unchanged = () => version === this.tree.version
    return (
      unchanged() &&
      rules.every((tracked) => tracked.isCurrent()) &&
      unwatched.every((folder) => this.refresh(folder) === undefined && unchanged())
    )
  }

  /** `outer` is undefined under `noIgnore`. */
  private visit(visit: Visit, folder: FolderNode, outer: IgnoreScope | undefined, filter: Filter, depth: number): void {
    const { found } = visit
    const path = folder.path.slice(visit.place.start.real.length)
    const error = this.enter(visit, folder)
    if (error !== undefined) {
      if (!isGone(error)) found.skipped.push({ path, reason: reasonFor(error) })
      return
    }
    const scope = outer && this.updateScope(visit, folder, outer)
    for (const child of folder.children) {
      const isFolder = child instanceof FolderNode
      const decision = filter.decide(child.name, isFolder, scope && child.verdict)
      if (decision === 'unwanted') continue
      if (decision !== 'take') {
        found.passedOver.note(decision, path, depth, child.name, isFolder)
        if (isFolder) found.closedFolders.push(path + child.name)
      } else if (isFolder) this.visit(visit, child, scope, filter.enter(child.name), depth + 1)
      else found.files.push(child)
    }
  }

  private enter({ found, control }: Visit, folder: FolderNode): unknown {
    if (Atomics.load(control, Control.stop) !== 0) throw new SearchError('ABORTED', 'The search was aborted.')
    const error = this.refresh(folder)
    if (folder.watchId === 0) found.unwatched.push(folder)
    return error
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

  private scopeOfRoot({ found, place }: Visit): IgnoreScope {
    const gitHome = `${place.gitHome.home}\0${place.gitHome.configHome}`
    if (this.rootScope?.gitHome !== gitHome || !this.rootScope.tracked.isCurrent())
      this.rootScope = { gitHome, tracked: new Tracked(readRootScope(place)) }
    found.rules.push(this.rootScope.tracked)
    return this.rootScope.tracked.value
  }

  /** For the root, `outer` is its own scope. A scope that comes out the same is kept, and with it all those below. */
  private updateScope({ found, place }: Visit, folder: FolderNode, outer: IgnoreScope): IgnoreScope {
    const isRoot = folder === this.tree.top
    const stale = !isRoot && folder.ruleNames.length > 0 && !folder.rules?.isCurrent()
    if (stale) folder.rules = new Tracked(readFolderRules(place.root + folder.path, place.root, folder.ruleNames))
    if (folder.rules && !isWatched(folder, folder.rules)) found.rules.push(folder.rules)
    if (!stale && folder.outerScope === outer) return folder.scope!
    const fresh = isRoot ? outer : outer.enter(folder.name, folder.rules?.value)
    const scope = folder.scope?.equals(fresh) ? folder.scope : fresh
    for (const child of folder.children) child.verdict = scope.verdict(child.name, child instanceof FolderNode)
    folder.outerScope = outer
    folder.scope = scope
    return scope
  }
}
