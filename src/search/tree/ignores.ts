import type { BytePath } from '../select/byte-path.js'
import {
  type Found,
  type GitHome,
  isRuleName,
  type Reading,
  readFindScope,
  readFolderRules,
  readGlobalRules,
  readScope,
} from '../select/rule-files.js'
import type { FolderRules, IgnoreScope } from '../select/scope.js'
import type { Tree, TreeEntry } from './tree.js'

/** Reads the ignore files that bear on one walk. Folders are absolute and end in `/`. */
export class Ignores {
  /** `.gitignore` counts although no repository holds the start, as with `rg --no-require-git`. */
  private assumesRepository = false

  constructor(
    private readonly tree: Tree,
    private readonly root: BytePath,
    private readonly gitHome: GitHome | undefined,
  ) {}

  /** The scope of the folder where the walk starts. `spelled` is that folder as globs see it. */
  async at(folder: BytePath, spelled: BytePath, requireGit: boolean): Promise<IgnoreScope> {
    const { scope, isAssumed } = requireGit
      ? { scope: await this.read(readScope(folder, this.root)), isAssumed: false }
      : await this.read(readFindScope(folder, this.root))
    this.assumesRepository = isAssumed
    const global = this.gitHome && (await this.read(readGlobalRules(this.gitHome, this.root)))
    return scope.withGlobal(global?.after(spelled))
  }

  /** The rules of a folder below the start, if it has any. */
  async of(folder: BytePath, entries: TreeEntry[]): Promise<FolderRules | undefined> {
    const names = entries.map(({ name }) => name).filter(isRuleName)
    if (names.length === 0) return undefined
    const rules = await this.read(readFolderRules(folder, this.root, names))
    return this.assumesRepository ? { ...rules, isRepository: false } : rules
  }

  private async read<T>(reading: Reading<T>): Promise<T> {
    let step = reading.next()
    while (!step.done) step = reading.next(await this.look(step.value))
    return step.value
  }

  /** Like ripgrep, this goes on without an ignore file that it cannot read. */
  private async look(path: BytePath): Promise<Found> {
    const stat = await this.tree.stat(path).catch(() => undefined)
    if (stat?.kind !== 'file') return stat && 'other'
    return this.tree.read(path).catch(() => 'other' as const)
  }
}
