import { SearchError } from '../errors.js'
import { isGone, reasonFor } from '../local/disk.js'
import { Control, type Job, type Place } from '../local/job.js'
import type { BytePath } from '../select/byte-path.js'
import type { Filter } from '../select/filter.js'
import { PassedOverLog } from '../select/passed-over.js'
import { type Reading, readFolderRules, readGlobalRules, readScope } from '../select/rule-files.js'
import type { FolderRules, IgnoreScope } from '../select/scope.js'
import type { Skipped } from '../types.js'
import { FileNode, FolderNode } from './nodes.js'
import { Tracked } from './stamp.js'
import { type Tree, Unfit } from './tree.js'

/** What a walk of the tree noted on its way. Paths start from the target. */
export interface Walked {
  skipped: Skipped[]
  passedOver: PassedOverLog
  /** What it depends on: the tree as of this version, the folders that no watch vouches for, and ignore files. */
  version: number
  unwatched: FolderNode[]
  rules: Tracked<unknown>[]
}

export interface Selected extends Walked {
  /** In path order. */
  files: FileNode[]
  /** The hidden and ignored folders that it did not enter. */
  closedFolders: BytePath[]
}

export interface Visit<Found extends Walked = Walked> {
  found: Found
  place: Place
  control: Int32Array
}

export function newWalk(): Walked {
  return { skipped: [], passedOver: new PassedOverLog(), version: 0, unwatched: [], rules: [] }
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
    const found: Selected = { ...newWalk(), files: [], closedFolders: [] }
    const visit = { found, place, control }
    let outer = selection.noIgnore ? undefined : this.scopeOfRoot(visit)
    const folder = this.descend(visit, (above) => {
      outer &&= this.updateScope(visit, above, outer)
    })
    if (!folder) return undefined
    this.visit(visit, folder, outer, filter, 0)
    found.version = this.tree.version
    return found
  }

  /** Whether the same walk would find the same now. */
  isCurrent({ version, unwatched, rules }: Walked): boolean {
    const unchanged = () => version === this.tree.version
    return (
      unchanged() &&
      rules.every((tracked) => tracked.isCurrent()) &&
      unwatched.every((folder) => this.refresh(folder) === undefined && unchanged())
    )
  }

  /** The target's node, if listing folders leads to it. `onPass` is called for each folder above it. */
  descend(visit: Visit, onPass?: (folder: FolderNode) => void): FolderNode | undefined {
    let folder = this.tree.top
    for (const name of visit.place.start.real.split('/').slice(0, -1)) {
      const child = this.enter(visit, folder) === undefined && folder.child(name)
      if (!(child instanceof FolderNode)) return undefined
      onPass?.(folder)
      folder = child
    }
    return folder
  }

  /** Brings a folder at or below the target up to date. False if it cannot be listed, which is noted. */
  open(visit: Visit, folder: FolderNode): boolean {
    const error = this.enter(visit, folder)
    if (error !== undefined && !isGone(error))
      visit.found.skipped.push({ path: folder.path.slice(visit.place.start.real.length), reason: reasonFor(error) })
    return error === undefined
  }

  /** What the ignore files of an open folder below the root say now. */
  rulesOf({ found, place }: Visit, folder: FolderNode): FolderRules | undefined {
    if (folder.ruleNames.length > 0 && !folder.rules?.isCurrent()) {
      folder.rules = new Tracked(readFolderRules(place.root + folder.path, place.root, folder.ruleNames))
      folder.outerScope = undefined
    }
    if (folder.rules && !isWatched(folder, folder.rules)) found.rules.push(folder.rules)
    return folder.rules?.value
  }

  /** `outer` is undefined under `noIgnore`. */
  private visit(
    visit: Visit<Selected>,
    folder: FolderNode,
    outer: IgnoreScope | undefined,
    filter: Filter,
    depth: number,
  ): void {
    const { found } = visit
    const path = folder.path.slice(visit.place.start.real.length)
    if (!this.open(visit, folder)) return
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
  private updateScope(visit: Visit, folder: FolderNode, outer: IgnoreScope): IgnoreScope {
    const isRoot = folder === this.tree.top
    const rules = isRoot ? undefined : this.rulesOf(visit, folder)
    if (folder.outerScope === outer) return folder.scope!
    const fresh = isRoot ? outer : outer.enter(folder.name, rules)
    const scope = folder.scope?.equals(fresh) ? folder.scope : fresh
    for (const child of folder.children) child.verdict = scope.verdict(child.name, child instanceof FolderNode)
    folder.outerScope = outer
    folder.scope = scope
    return scope
  }
}
