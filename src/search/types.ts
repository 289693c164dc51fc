/** What every query takes. The meaning is that of `rg` run in the workspace's root. */
export interface Query {
  /** A file or folder, relative to the root or absolute. */
  path?: string
  hidden?: boolean
  noIgnore?: boolean
  /** How many results to return: 250 by default, `Infinity` for all. Totals are exact whatever the limit. */
  limit?: number
  offset?: number
  signal?: AbortSignal
}

export interface GrepQuery extends Query {
  /** A regular expression in Rust's syntax. Several match as alternatives, like `-e A -e B`. */
  pattern: string | string[]
  /** `-g`: a glob selects files, and one that starts with `!` excludes them. */
  globs?: string[]
  /** `-t`: ripgrep's file type names. */
  types?: string[]
  ignoreCase?: boolean
  /** `-S`: ignore case unless the pattern has an upper-case letter. */
  smartCase?: boolean
  literal?: boolean
  word?: boolean
  /** Lines to return on each side of a match. `before` and `after` set one side. */
  context?: number
  before?: number
  after?: number
  /** Also return `files`. */
  countByFile?: boolean
}

export interface Match {
  /** Relative to the root, with `/`. */
  path: string
  lineNumber: number
  /** The whole line without its terminator. Invalid UTF-8 reads as U+FFFD. */
  line: string
  /** The lines just above and below, present when context was asked for. */
  before?: string[]
  after?: string[]
}

/** Something that could not be read, so the answer may be partial. */
export interface Skipped {
  path: string
  reason: string
}

export interface FileCount {
  path: string
  count: number
}

export interface GrepResult {
  /** In the order of `rg --sort path`, then by line. */
  matches: Match[]
  /** Matching lines, whatever the limit. */
  total: number
  skipped: Skipped[]
  /** With `countByFile`: every file that has a match, in order. */
  files?: FileCount[]
}

export interface GlobQuery extends Query {
  /** As in `rg --files -g PATTERN`. */
  pattern: string
  /** Further `-g` globs, which come after `pattern` and so outrank it. */
  globs?: string[]
  /** By `path` (the default), or by `modified` with the oldest first. */
  sort?: 'path' | 'modified'
}

export interface PathsResult {
  paths: string[]
  total: number
  skipped: Skipped[]
}
