import { setImmediate } from 'node:timers/promises'
import { errorMessage } from '../../base/text.js'
import { inWalkOrder } from '../results/notes.js'
import { type BytePath, fromBytePath } from '../select/byte-path.js'
import { Filter, type Selection } from '../select/filter.js'
import { byName } from '../select/order.js'
import { PassedOverLog } from '../select/passed-over.js'
import type { GitHome } from '../select/rule-files.js'
import { IgnoreScope } from '../select/scope.js'
import type { PassedOver, Skipped } from '../types.js'
import { Ignores } from './ignores.js'
import type { Located } from './place.js'
import { hasVanished, type Kind, LINK_LOOP, type Tree, type TreeEntry } from './tree.js'

/** A filesystem in memory answers in microtasks, which would starve timers and with them an abort. */
const TURN_MS = 8
/** Deeper than any path that an operating system accepts. */
const MAX_DEPTH = 2048

/** `path` is from the start of the walk, and empty for a file that is itself the start. */
export type Visit = (path: BytePath, kind: Kind) => void | Promise<void>

/** Walks a tree with ripgrep's rules, in the order of `rg --sort path`. */
export class Walk {
  private readonly skipped: Skipped[] = []
  private readonly log = new PassedOverLog()
  private readonly ignores: Ignores
  private listed: Map<BytePath, TreeEntry[]> | undefined
  private turnEnds = performance.now() + TURN_MS

  constructor(
    private readonly tree: Tree,
    private readonly place: Located & { gitHome?: GitHome },
    private readonly selection: Selection,
    private readonly signal: AbortSignal,
  ) {
    this.ignores = new Ignores(tree, place.root, place.gitHome)
  }

  async run(visit: Visit, { requireGit } = { requireGit: true }): Promise<void> {
    const { base, start } = this.place
    if (!base.endsWith('/')) return visit('', 'file')
    const scope = this.selection.noIgnore ? IgnoreScope.EMPTY : await this.ignores.at(base, start.spelled, requireGit)
    this.listed = this.tree.listAll?.()
    await this.folder('', 0, await this.list(''), scope, Filter.at(start, this.selection), visit)
  }

  /** How results spell an entry that was visited. */
  spell(path: BytePath): string {
    return fromBytePath(this.place.label + path)
  }

  /** Notes an entry that could not be read. One that has vanished since it was listed is simply gone. */
  skip(path: BytePath, error: unknown): void {
    if (hasVanished(error)) return
    const reason = this.tree.reasonFor?.(error) ?? errorMessage(error)
    this.skipped.push({ path: this.spell(path).replace(/\/$/, '') || '.', reason })
  }

  /** What could not be read and, for an empty answer, what was left out. */
  notes(total: number): { skipped: Skipped[]; passedOver?: PassedOver } {
    const skipped = this.skipped.sort(inWalkOrder)
    return total === 0 ? { skipped, passedOver: this.log.report(this.place.label) } : { skipped }
  }

  /** Lets the event loop run if it has waited long enough, and throws after an abort. */
  async pace(): Promise<void> {
    if (performance.now() > this.turnEnds) {
      await setImmediate()
      this.turnEnds = performance.now() + TURN_MS
    }
    this.signal.throwIfAborted()
  }

  private async list(folder: BytePath): Promise<TreeEntry[]> {
    await this.pace()
    try {
      const path = this.place.base + folder
      return (this.listed ? (this.listed.get(path) ?? []) : await this.tree.list(path)).sort(byName)
    } catch (error) {
      this.skip(folder, error)
      return []
    }
  }

  /** What a link leads to. A loop, or a link to nothing, is skipped and stays a link. */
  private async follow(folder: BytePath, name: BytePath): Promise<Kind> {
    const { tree, place } = this
    const real = async (path: BytePath): Promise<BytePath> => (await tree.locate(fromBytePath(place.base + path))).base
    let reason = LINK_LOOP
    try {
      const { kind } = await tree.stat(place.base + folder + name)
      if (kind !== 'folder') return kind
      const above = ['', ...Array.from(folder.matchAll(/\//g), ({ index }) => folder.slice(0, index))]
      if (!(await Promise.all(above.map(real))).includes(await real(folder + name))) return kind
    } catch (error) {
      reason = errorMessage(error)
    }
    this.skipped.push({ path: this.spell(folder + name), reason })
    return 'link'
  }

  private async folder(
    folder: BytePath,
    depth: number,
    entries: TreeEntry[],
    scope: IgnoreScope,
    filter: Filter,
    visit: Visit,
  ): Promise<void> {
    if (depth > MAX_DEPTH) return this.skip(folder, `folders are nested more than ${MAX_DEPTH} deep`)
    for (const { name, kind: listedAs, error } of entries) {
      const kind = listedAs === 'link' && this.selection.follow ? await this.follow(folder, name) : listedAs
      const isFolder = kind === 'folder'
      const decision = filter.decide(name, isFolder, scope.verdict(name, isFolder))
      if (decision === 'unwanted') continue
      if (decision !== 'take') this.log.note(decision, folder, depth, name, isFolder)
      else if (error) this.skip(folder + name, error)
      else await visit(folder + name, kind)
      if (decision !== 'take' || !isFolder) continue

      const inner = `${folder}${name}/`
      const inside = await this.list(inner)
      const rules = this.selection.noIgnore ? undefined : await this.ignores.of(this.place.base + inner, inside)
      await this.folder(inner, depth + 1, inside, scope.enter(name, rules), filter.enter(name), visit)
    }
  }
}
