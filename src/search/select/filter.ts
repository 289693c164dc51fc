import { SearchError } from '../errors.js'
import type { BytePath } from './byte-path.js'
import { FILE_TYPES } from './file-types.js'
import { parseGlob } from './glob.js'
import type { GlobState, Verdict } from './glob-set.js'
import { compileGlobList, remember, selectsFiles } from './rules.js'

/** What a query, and the workspace's deny list, say about which files count. */
export interface Selection {
  globs: string[]
  /** One that starts with `!` excludes its files. */
  types: string[]
  hidden: boolean
  noIgnore: boolean
  deny: string[]
  maxDepth?: number
  follow?: boolean
}

/** `hidden` and `ignored` entries would be taken under `--hidden` or `--no-ignore`. `unwanted` ones never would. */
export type Decision = 'take' | 'hidden' | 'ignored' | 'unwanted'

/** The folder where a walk starts. Each path is empty or ends in `/`. */
export interface Start {
  /** As `-g` globs see it: the way the query spelled it, less a leading `./` or the root. */
  spelled: BytePath
  /** As the deny list sees it: its real path from the root. */
  real: BytePath
}

interface Fixed {
  types: GlobState | undefined
  /** Whether a file must be of one of the types. */
  needsType: boolean
  /** What becomes of a file that no glob matches, if that is settled already. */
  otherFiles: Decision | undefined
  hidden: boolean
}

function globsOfType(name: string): string[] {
  if (name === 'all') return Object.keys(FILE_TYPES).flatMap(globsOfType)
  if (Object.hasOwn(FILE_TYPES, name)) return FILE_TYPES[name]!.split(' ')
  const advice = "Use one of ripgrep's type names, such as ts, py or rust, or a glob."
  throw new SearchError('INVALID_PATTERN', `unrecognized file type: ${name}. ${advice}`)
}

function compileTypes(types: string[]): GlobState {
  return remember(`types ${JSON.stringify(types)}`, () =>
    types.flatMap((type) =>
      globsOfType(type.replace(/^!/, '')).map((source) => ({
        tokens: parseGlob(source, { lenient: false, source }),
        negated: type.startsWith('!'),
        foldersOnly: false,
      })),
    ),
  )
}

/** To ripgrep a path that ends in a dot has no file name, so it is not hidden. */
function isHidden(name: BytePath): boolean {
  return name.charCodeAt(0) === 0x2e && !name.endsWith('.')
}

/** Decides on the entries of one folder, in ripgrep's order of precedence: globs, ignore files, types, hidden. */
export class Filter {
  private constructor(
    private readonly fixed: Fixed,
    private readonly globs: GlobState,
    private readonly deny: GlobState,
    /** How many levels may still be walked, that of this folder's entries included. */
    private readonly levels: number,
  ) {}

  /**
   * Throws `INVALID_PATTERN` for a bad glob or an unknown type. With `everyFile`, it takes all the files that a further
   * glob could select, and enters the same folders as without.
   */
  static at(start: Start, selection: Selection, everyFile = false): Filter {
    const { globs, types, hidden, deny, maxDepth = Infinity } = selection
    const needsType = types.some((type) => !type.startsWith('!'))
    const otherFiles = everyFile ? 'take' : selectsFiles(globs) ? 'unwanted' : undefined
    return new Filter(
      { types: types.length > 0 ? compileTypes(types) : undefined, needsType, otherFiles, hidden },
      compileGlobList(globs).after(start.spelled),
      compileGlobList(deny).after(start.real),
      maxDepth,
    )
  }

  enter(name: BytePath): Filter {
    if (this.globs.dead && this.deny.dead && this.levels === Infinity) return this
    return new Filter(this.fixed, this.globs.inside(name), this.deny.inside(name), this.levels - 1)
  }

  /** `ignore` is what the folder's `IgnoreScope` says about the entry. */
  decide(name: BytePath, isFolder: boolean, ignore: Verdict): Decision {
    const { types, needsType, otherFiles, hidden } = this.fixed
    if (this.levels < (isFolder ? 2 : 1)) return 'unwanted'
    if (!this.deny.dead && this.deny.verdict(name, isFolder) === 'plain') return 'unwanted'
    const glob = !this.globs.dead && this.globs.verdict(name, isFolder)
    if (glob) return glob === 'plain' ? 'take' : 'unwanted'
    if (!isFolder && otherFiles) return otherFiles
    const type = isFolder ? undefined : types?.verdict(name, false)
    if (type === 'negated' || (!type && needsType && !isFolder)) return 'unwanted'
    if (ignore === 'plain') return 'ignored'
    const askedFor = ignore === 'negated' || type === 'plain'
    return hidden || askedFor || !isHidden(name) ? 'take' : 'hidden'
  }
}

/** Whether the deny list covers `path` (from the root, without `.` or `..`) or a folder above it. */
export function isDenied(deny: string[], path: BytePath, isFolder: boolean): boolean {
  let state = compileGlobList(deny)
  const names = path.split('/').filter(Boolean)
  return names.some((name, i) => {
    const denied = state.verdict(name, isFolder || i < names.length - 1) === 'plain'
    state = state.inside(name)
    return denied
  })
}
