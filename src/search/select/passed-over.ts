import type { PassedOver } from '../types.js'
import { type BytePath, fromBytePath } from './byte-path.js'

const EXAMPLES = 5
/** Nobody means these when they ask whether hidden files were searched. */
const VCS_NAMES = new Set(['.git', '.hg', '.svn', '.bzr', '.jj', '.sl'])

export interface Example {
  why: keyof PassedOver
  depth: number
  path: BytePath
}

/** Keeps the shallowest few of the hidden and of the ignored entries that a walk left out, in any order of arrival. */
export class PassedOverLog {
  private readonly kept: Record<keyof PassedOver, Example[]> = { hidden: [], ignored: [] }

  /** `folder` is empty or ends in `/`, and lies `depth` folders below the start of the walk. */
  note(why: keyof PassedOver, folder: BytePath, depth: number, name: BytePath, isFolder: boolean): void {
    if (depth > (this.kept[why][EXAMPLES - 1]?.depth ?? depth) || VCS_NAMES.has(name)) return
    this.add({ why, depth, path: folder + name + (isFolder ? '/' : '') })
  }

  add(example: Example): void {
    const list = this.kept[example.why]
    const at = list.findIndex(
      ({ depth, path }) => example.depth < depth || (example.depth === depth && example.path < path),
    )
    list.splice(at < 0 ? list.length : at, 0, example)
    if (list.length > EXAMPLES) list.pop()
  }

  examples(): Example[] {
    return [...this.kept.hidden, ...this.kept.ignored]
  }

  /** `label` is what results put before a path from the start of the walk. */
  report(label: BytePath): PassedOver {
    const paths = (list: Example[]) => list.map(({ path }) => fromBytePath(label + path))
    return { hidden: paths(this.kept.hidden), ignored: paths(this.kept.ignored) }
  }
}
