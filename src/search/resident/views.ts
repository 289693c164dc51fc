import type { Job } from '../local/job.js'
import type { BytePath } from '../select/byte-path.js'
import { Filter, type Selection } from '../select/filter.js'
import { SLASH } from '../select/glob.js'
import type { GlobState } from '../select/glob-set.js'
import { compileGlobList, selectsFiles } from '../select/rules.js'
import type { FileNode } from './nodes.js'
import type { Selector } from './selector.js'
import type { Tree } from './tree.js'
import { type PathTest, View } from './view.js'

const MAX_VIEWS = 6
/** `*.ts` and `*.{ts,tsx}`, with or without folders in front: the usual globs, decided by the last bytes of a name. */
const BY_ENDING = /^(?:\*\*\/)?\*([\w.-]*)(?:\{([\w.-]+(?:,[\w.-]+)*)\})?$/

export type Query = Omit<Job, 'action'>

/** The files that a query selects: those of `view` that pass `test`. */
export interface Choice {
  view: View
  test?: PathTest
}

function endingTest(globs: string[]): PathTest | undefined {
  const endings: string[] = []
  for (const glob of globs) {
    const [, fixed, choices = ''] = BY_ENDING.exec(glob) ?? []
    if (fixed === undefined) return undefined
    endings.push(...choices.split(',').map((choice) => fixed + choice))
  }
  return (text, _start, end) => {
    for (let i = 0; i < endings.length; i++) {
      const ending = endings[i]!
      let left = ending.length
      while (left > 0 && text.charCodeAt(end - 1 - ending.length + left) === ending.charCodeAt(left - 1)) left--
      if (left === 0) return true
    }
    return false
  }
}

function globTest(atTarget: GlobState): PathTest {
  let folder: BytePath = ''
  let state = atTarget
  return (text, start, end) => {
    let nameStart = end
    while (nameStart > start && text.charCodeAt(nameStart - 1) !== SLASH) nameStart--
    if (nameStart - start !== folder.length || !text.startsWith(folder, start)) {
      folder = text.slice(start, nameStart)
      state = atTarget.after(folder)
    }
    return !state.dead && state.verdict(text.slice(nameStart, end), false) === 'plain'
  }
}

/** Finds or makes the view for each query. */
export class Views {
  /** The one used last is last. */
  private readonly kept = new Map<string, View>()

  constructor(
    private readonly tree: Tree,
    private readonly selector: Selector,
  ) {}

  /**
   * Undefined if the tree does not lead to the target. The globs that select files differ from query to query, so they
   * are left out of the view and tested on its paths. That is exact unless one of them opens a folder that the view
   * passed over.
   */
  choose(query: Query): Choice | undefined {
    const { selection, place } = query
    const firstOther = selection.globs.findIndex((glob) => !selectsFiles([glob]))
    const wanted = firstOther < 0 ? selection.globs : selection.globs.slice(0, firstOther)
    const others = selection.globs.slice(wanted.length)
    if (wanted.length > 0 && !selectsFiles(others)) {
      const view = this.viewOf(query, { ...selection, globs: others, types: [] }, true)
      if (!view) return undefined
      const atTarget = compileGlobList(wanted).after(place.start.spelled)
      const opensFolder = view.selected.closedFolders.some((path) => atTarget.verdict(path, true))
      if (!opensFolder) return { view, test: endingTest(wanted) ?? globTest(atTarget) }
    }
    const view = this.viewOf(query, selection, false)
    return view && { view }
  }

  doubt(file: FileNode): void {
    for (const [key, view] of this.kept) {
      if (view.selected.version === this.tree.version) view.doubt(file)
      else this.kept.delete(key)
    }
  }

  clear(): void {
    this.kept.clear()
  }

  private viewOf(query: Query, selection: Selection, everyFile: boolean): View | undefined {
    const { start, gitHome } = query.place
    const key = JSON.stringify([start.real, gitHome, selection, everyFile])
    let view = this.kept.get(key)
    if (!view || !this.selector.isCurrent(view.selected)) {
      this.kept.delete(key)
      const selected = this.selector.select(query, Filter.at(start, selection, everyFile))
      if (!selected) return undefined
      view = new View(selected, start.real.length)
    }
    this.kept.delete(key)
    this.kept.set(key, view)
    if (this.kept.size > MAX_VIEWS) this.kept.delete(this.kept.keys().next().value!)
    return view
  }
}
