export type Question =
  /** Every matching line. */
  | { kind: 'grep'; pattern: string }
  /** Every path, the oldest first. `everything` adds the flags of DSH's glob. */
  | { kind: 'glob'; pattern: string; everything?: boolean }
  /** Every entry of that name. Only Winnow is asked, since ripgrep lists neither folders nor symlinks. */
  | { kind: 'find'; pattern: string }

export interface Timing {
  ms: number
  count: number
  /** Equal for equal results in any order, since ripgrep's own order varies. */
  digest: number
}

/** Each is answered with a number. `loaded` only waits for the contender's code, and `open` for its workspace. */
export type Probe =
  | { kind: 'loaded' }
  | { kind: 'open' | 'ready' | 'memory' | 'indexBytes' | 'textBytes' }
  | { kind: 'stall' | 'abort'; pattern: string }

export const VCS_GLOBS = ['.git', '.svn', '.hg', '.bzr', '.jj', '.sl'].flatMap((name) => [
  `!**/${name}`,
  `!**/${name}/**`,
])
