// What `find` and `ls` see of the resident tree: folders and symlinks as well as files.
import { type FindPattern, findState, lowerAscii } from '../listing/find-query.js'
import type { Place } from '../local/job.js'
import { type PathTable, tableOf } from '../results/paths.js'
import type { BytePath } from '../select/byte-path.js'
import { Filter } from '../select/filter.js'
import { SLASH } from '../select/glob.js'
import { byName } from '../select/order.js'
import { type Reading, readFindScope, readGlobalRules } from '../select/rule-files.js'
import type { IgnoreScope } from '../select/scope.js'
import type { TreeEntry } from '../tree/tree.js'
import type { EntryType } from '../types.js'
import { FolderNode } from './nodes.js'
import { newWalk, type Selector, type Visit, type Walked } from './selector.js'
import { Tracked } from './stamp.js'
import type { Tree } from './tree.js'
import type { Query } from './views.js'

const MAX_LISTS = 4

function* readStart({ root, base, start, gitHome }: Place): Reading<{ scope: IgnoreScope; isAssumed: boolean }> {
  const { scope, isAssumed } = yield* readFindScope(base, root)
  return { scope: scope.withGlobal((yield* readGlobalRules(gitHome, root))?.after(start.spelled)), isAssumed }
}

/** Every entry that a `find` reaches, in path order. It knows nothing of patterns, so one serves many queries. */
export class EntryList {
  /** A folder's path ends in `/`. */
  readonly table: PathTable
  private readonly lowered: BytePath
  /** For each row, where its name starts in the table's text. */
  private readonly nameStarts: Int32Array

  constructor(
    readonly walked: Walked,
    paths: BytePath[],
  ) {
    this.table = tableOf(paths)
    this.lowered = lowerAscii(this.table.text)
    const { starts } = this.table
    this.nameStarts = Int32Array.from(paths, (path, row) => starts[row]! + path.lastIndexOf('/', path.length - 2) + 1)
  }

  /** The rows that match. */
  matching(pattern: FindPattern, type: EntryType | undefined): Uint32Array {
    const { starts } = this.table
    const text = pattern.ignoreCase ? this.lowered : this.table.text
    const froms = pattern.prefix === undefined ? this.nameStarts : starts
    const state = findState(pattern)
    const rows = new Uint32Array(this.nameStarts.length)
    let count = 0
    for (let row = 0; row < rows.length; row++) {
      const end = starts[row + 1]! - 1
      const isFolder = text.charCodeAt(end - 1) === SLASH
      if (type !== undefined && isFolder !== (type === 'directory')) continue
      if (state.after(text, froms[row], isFolder ? end - 1 : end).fileRule >= 0) rows[count++] = row
    }
    return rows.subarray(0, count)
  }
}

export class Entries {
  /** The one used last is last. */
  private readonly kept = new Map<string, EntryList>()

  constructor(
    private readonly tree: Tree,
    private readonly selector: Selector,
  ) {}

  /** For `find`. Undefined if the tree does not lead to the target. */
  below(query: Query): EntryList | undefined {
    const key = JSON.stringify([query.place.start.real, query.place.gitHome, query.selection])
    const known = this.kept.get(key)
    this.kept.delete(key)
    const list = known && this.selector.isCurrent(known.walked) ? known : this.walk(query)
    if (list) this.kept.set(key, list)
    if (this.kept.size > MAX_LISTS) this.kept.delete(this.kept.keys().next().value!)
    return list
  }

  /** For `ls`. Undefined for a folder that no search has entered, which is not worth a watch, or that cannot be read. */
  inside({ place, control }: Query): TreeEntry[] | undefined {
    const names = place.start.real.split('/').slice(0, -1)
    const known = names.reduce<unknown>((node, name) => node instanceof FolderNode && node.child(name), this.tree.top)
    if (!(known instanceof FolderNode && known.ino !== 0)) return undefined
    const visit = { found: newWalk(), place, control }
    const folder = this.selector.descend(visit)
    if (!folder || !this.selector.open(visit, folder)) return undefined
    return [
      ...folder.children.map(
        (child): TreeEntry => ({ name: child.name, kind: child instanceof FolderNode ? 'folder' : 'file' }),
      ),
      ...folder.others.map((name): TreeEntry => ({ name, kind: 'link' })),
    ]
  }

  private walk({ place, selection, control }: Query): EntryList | undefined {
    const { selector } = this
    const visit: Visit = { found: newWalk(), place, control }
    const target = selector.descend(visit)
    if (!target) return undefined
    const start = selection.noIgnore ? undefined : new Tracked(readStart(place))
    if (start) visit.found.rules.push(start)
    const paths: BytePath[] = []

    const enter = (folder: FolderNode, outer: IgnoreScope): IgnoreScope => {
      const rules = selector.rulesOf(visit, folder)
      return outer.enter(folder.name, rules && start!.value.isAssumed ? { ...rules, isRepository: false } : rules)
    }
    const list = (folder: FolderNode, scope: IgnoreScope | undefined, filter: Filter, depth: number): void => {
      const path = folder.path.slice(place.start.real.length)
      const others = folder.others.map((name) => ({ name }))
      for (const entry of others.length > 0 ? [...folder.children, ...others].sort(byName) : folder.children) {
        const { name } = entry
        const isFolder = entry instanceof FolderNode
        const decision = filter.decide(name, isFolder, scope?.verdict(name, isFolder))
        if (decision === 'take') paths.push(isFolder ? `${path}${name}/` : path + name)
        else if (decision !== 'unwanted') visit.found.passedOver.note(decision, path, depth, name, isFolder)
        if (decision === 'take' && isFolder && selector.open(visit, entry))
          list(entry, scope && enter(entry, scope), filter.enter(name), depth + 1)
      }
    }
    if (selector.open(visit, target)) list(target, start?.value.scope, Filter.at(place.start, selection), 0)
    visit.found.version = this.tree.version
    return new EntryList(visit.found, paths)
  }
}
