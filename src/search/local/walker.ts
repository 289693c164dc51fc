import { statSync } from 'node:fs'
import type { BytePath } from '../select/byte-path.js'
import { Filter, type Selection } from '../select/filter.js'
import type { PassedOverLog } from '../select/passed-over.js'
import { isRuleName, readFolderRules, readGlobalRules, readNow, readScope } from '../select/rule-files.js'
import { IgnoreScope } from '../select/scope.js'
import { LINK_LOOP } from '../tree/tree.js'
import type { Skipped } from '../types.js'
import { type Entry, listFolder, lookAt, reasonFor, systemPath, type Typed } from './disk.js'
import type { Place } from './job.js'

/** The rules in force in one folder. */
interface Level {
  path: BytePath
  scope: IgnoreScope
  filter: Filter
}

/** Lists folders under one query's rules. They may come in any order, though depth first is the cheapest. */
export class Walker {
  /** From the target down to the folder that was listed last. */
  private readonly levels: Level[] = []

  constructor(
    private readonly place: Place,
    private readonly selection: Selection,
  ) {}

  /** Pushes the entries of `folder` that the query selects on `stack`, the first on top. Folders end in `/`. */
  expand(folder: BytePath, stack: BytePath[], passedOver: PassedOverLog, skipped: Skipped[]): void {
    const entries = listFolder(this.place.base + folder)
    const { scope, filter } = this.descendTo(folder, entries)
    const depth = this.levels.length - 1
    for (let i = entries.length - 1; i >= 0; i--) {
      const entry = entries[i]!
      const { name } = entry
      const type = this.selection.follow && entry.isSymbolicLink() ? this.follow(folder + name, skipped) : entry
      const isFolder = type?.isDirectory() ?? false
      if (!isFolder && !type?.isFile()) continue
      const decision = filter.decide(name, isFolder, scope.verdict(name, isFolder))
      if (decision === 'take') stack.push(isFolder ? `${folder}${name}/` : folder + name)
      else if (decision !== 'unwanted') passedOver.note(decision, folder, depth, name, isFolder)
    }
  }

  /** What a link in the folder that was listed last leads to. A loop, or a link to nothing, is skipped. */
  private follow(link: BytePath, skipped: Skipped[]): Typed | undefined {
    const stat = (path: BytePath) => statSync(systemPath(this.place.base + path), { bigint: true })
    try {
      const target = stat(link)
      const above = target.isDirectory() ? this.levels.map(({ path }) => stat(path)) : []
      if (!above.some(({ dev, ino }) => dev === target.dev && ino === target.ino)) return target
      skipped.push({ path: link, reason: LINK_LOOP })
    } catch (error) {
      skipped.push({ path: link, reason: reasonFor(error) })
    }
    return undefined
  }

  private descendTo(folder: BytePath, entries: Entry[]): Level {
    const { levels } = this
    if (levels.length === 0) levels.push(this.top())
    while (!folder.startsWith(levels.at(-1)!.path)) levels.pop()
    for (let parent = levels.at(-1)!; parent.path.length < folder.length; parent = levels.at(-1)!) {
      const path = folder.slice(0, folder.indexOf('/', parent.path.length) + 1)
      const name = path.slice(parent.path.length, -1)
      const scope = this.scopeOf(path, name, parent.scope, path.length === folder.length ? entries : undefined)
      levels.push({ path, scope, filter: parent.filter.enter(name) })
    }
    return levels.at(-1)!
  }

  private top(): Level {
    const { root, base, start, gitHome } = this.place
    const filter = Filter.at(start, this.selection)
    if (this.selection.noIgnore) return { path: '', scope: IgnoreScope.EMPTY, filter }
    const global = readNow(readGlobalRules(gitHome, root), lookAt)?.after(start.spelled)
    return { path: '', scope: readNow(readScope(base, root), lookAt).withGlobal(global), filter }
  }

  /** Without `entries`, another thread listed the folder, so its ignore files have to be looked for. */
  private scopeOf(path: BytePath, name: BytePath, parent: IgnoreScope, entries: Entry[] | undefined): IgnoreScope {
    if (this.selection.noIgnore) return parent
    const names = entries?.filter((entry) => isRuleName(entry.name)).map((entry) => entry.name)
    if (names?.length === 0) return parent.enter(name)
    return parent.enter(name, readNow(readFolderRules(this.place.base + path, this.place.root, names), lookAt))
  }
}
