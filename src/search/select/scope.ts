import type { BytePath } from './byte-path.js'
import type { GlobState, Verdict } from './glob-set.js'

/** The ignore files of one folder. */
export interface FolderRules {
  /** The folder holds `.git` or `.jj`. */
  isRepository: boolean
  rgignore?: GlobState
  ignore?: GlobState
  gitignore?: GlobState
  /** `.git/info/exclude` */
  exclude?: GlobState
}

/** Each kind of ignore file outranks the later kinds, however near they are. */
const KINDS = ['rgignore', 'ignore', 'gitignore', 'exclude'] as const
const GITIGNORE = KINDS.indexOf('gitignore')
const GLOBAL = KINDS.length

interface Source {
  rank: number
  state: GlobState
}

/** The ignore rules in force in one folder. */
export class IgnoreScope {
  /** Above the top of the filesystem, or anywhere under `--no-ignore`. */
  static readonly EMPTY = new IgnoreScope([], false)

  private constructor(
    /** By rank, then the nearest first. */
    private readonly sources: Source[],
    private readonly inRepository: boolean,
  ) {}

  /** `plain` means ignored, and `negated` that a `!` rule asks for the entry. */
  verdict(name: BytePath, isFolder: boolean): Verdict {
    for (const { rank, state } of this.sources) {
      const verdict = rank === GLOBAL && !this.inRepository ? undefined : state.verdict(name, isFolder)
      if (verdict) return verdict
    }
    return undefined
  }

  /** The scope of the folder `name` in this one. Git's rules hold only in a repository, and stop at a nested one. */
  enter(name: BytePath, own?: FolderRules): IgnoreScope {
    const inRepository = this.inRepository || own?.isRepository === true
    const sources: Source[] = []
    for (const { rank, state } of this.sources) {
      if (own?.isRepository && rank >= GITIGNORE && rank !== GLOBAL) continue
      const inner = state.inside(name)
      if (!inner.dead) sources.push({ rank, state: inner })
    }
    if (!own) return new IgnoreScope(sources, inRepository)
    const added = KINDS.flatMap((kind, rank) => {
      const state = own[kind]
      return state && (inRepository || rank < GITIGNORE) ? [{ rank, state }] : []
    })
    return new IgnoreScope(
      [...added, ...sources].sort((a, b) => a.rank - b.rank),
      inRepository,
    )
  }

  /** Adds git's global ignore file, whose rules have read the path of this folder from where `rg` runs. */
  withGlobal(state: GlobState | undefined): IgnoreScope {
    return state ? new IgnoreScope([...this.sources, { rank: GLOBAL, state }], this.inRepository) : this
  }

  equals(other: IgnoreScope): boolean {
    const same = (source: Source, i: number) =>
      source.state === other.sources[i]!.state && source.rank === other.sources[i]!.rank
    return (
      this.inRepository === other.inRepository &&
      this.sources.length === other.sources.length &&
      this.sources.every(same)
    )
  }
}
