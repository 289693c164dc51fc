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

/** How `grep` and `glob` walk. */
export interface WalkOptions {
  /** `--max-depth`: 1 is the files in `path` itself. */
  maxDepth?: number
  /** `-L`: follow symlinks. They may lead anywhere, so the workspace needs `allowOutsideRoot` and no `deny`. */
  follow?: boolean
}

export interface GrepQuery extends Query, WalkOptions {
  /** A regular expression in Rust's syntax. Several match as alternatives, like `-e A -e B`. */
  pattern: string | string[]
  /** `-g`: a glob selects files, and one that starts with `!` excludes them. */
  globs?: string[]
  /** `-t`: ripgrep's file type names. One that starts with `!` is `-T`, and excludes its files. */
  types?: string[]
  ignoreCase?: boolean
  /** `-S`: ignore case unless the pattern has an upper-case letter. */
  smartCase?: boolean
  literal?: boolean
  word?: boolean
  /** `-x`: the pattern must match a whole line. It outranks `word`. */
  wholeLine?: boolean
  /** `-v`: return the lines that do not match. */
  invert?: boolean
  /** `-U`: a match may span lines, and each of those is returned and counted as a matching line. */
  multiline?: boolean
  /** `--multiline-dotall`: with `multiline`, `.` matches a line feed too. */
  dotAll?: boolean
  /** `-a`: search binary files as text. */
  text?: boolean
  /** Lines to return on each side of a match. `before` and `after` set one side. */
  context?: number
  before?: number
  after?: number
  /**
   * For printing: no line is returned twice. A match's `after` ends at the next match that is returned, and its
   * `before` leaves out what the match above it has.
   */
  contextOnce?: boolean
  /** Also return `files`. */
  countByFile?: boolean
  /** For printing exact bytes: lines then hold one character a byte (latin1), and keep a `\r` before the `\n`. */
  rawLines?: boolean
  /** Lines keep their `\n`, which only the last line of a file can lack. */
  lineFeeds?: boolean
  /** The caller shows no more than this many characters of a line, so a remote workspace may keep back the rest. */
  shownLength?: number
}

export interface Match {
  /** Relative to the root, with `/`. */
  path: string
  lineNumber: number
  /** The whole line without its terminator. Invalid UTF-8 reads as U+FFFD. */
  line: string
  /** The lines just above and below, matching or not, present when context was asked for. */
  before?: string[]
  after?: string[]
}

/** Something that could not be read, so the answer may be partial. */
export interface Skipped {
  path: string
  reason: string
}

/** The first few entries that a walk left out, the shallowest first. A folder ends in `/`. */
export interface PassedOver {
  hidden: string[]
  ignored: string[]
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
  /** False when the filters left no file to search, which `rg` reports as an error if it was given no path. */
  searchedAny: boolean
  /** Set when nothing matched and the workspace can tell. */
  passedOver?: PassedOver
  /** Where the first NUL byte lies, if `path` names a binary file that matches. */
  binaryAt?: number
  /** With `countByFile`: every file that has a match, in order. */
  files?: FileCount[]
}

export interface GlobQuery extends Query, WalkOptions {
  /** As in `rg --files -g PATTERN`. The empty string is no glob at all, which lists what a grep would search. */
  pattern: string
  /** Further `-g` globs, which come after `pattern` and so outrank it. */
  globs?: string[]
  /** `-t`, which decides on the files that no glob matches. */
  types?: string[]
  /** By `path` (the default), or by `modified` with the oldest first. */
  sort?: 'path' | 'modified'
}

export interface PathsResult {
  paths: string[]
  total: number
  skipped: Skipped[]
  /** Set when nothing matched and the workspace can tell. */
  passedOver?: PassedOver
}

export type EntryType = 'file' | 'directory'

export interface FindQuery extends Query {
  /**
   * A glob. Without `/` it matches names at any depth, and with one it is anchored at `path`. It ignores case unless
   * it has an upper-case letter. Unlike `glob`, it never outranks an ignore file.
   */
  pattern: string
  /** Only this kind of entry. A symlink is never followed, and counts as a file. */
  type?: EntryType
}

export type LsQuery = Pick<Query, 'path' | 'limit' | 'offset' | 'signal'>

export interface LsEntry {
  name: string
  /** For a symlink, the type of what it leads to. */
  type: EntryType
}

export interface LsResult {
  /** In alphabetical order, whatever the case. */
  entries: LsEntry[]
  total: number
}

export interface Listing {
  /** Files and folders, in the order of `rg --sort path`. A folder ends in `/`. `.git` is never entered. */
  find(query: FindQuery): Promise<PathsResult>
  /** Everything in one folder, with dotfiles and ignored entries. */
  ls(query?: LsQuery): Promise<LsResult>
}

export interface WorkspaceStatus {
  /** What reads the files: worker threads on this machine, a virtual filesystem, or a remote shell. */
  engine: 'local' | 'virtual' | 'remote'
  /**
   * `idle` until the first search or `ready()`; in a repository, only for a moment after opening. With `off`, every
   * query scans, and `reason` says why.
   */
  index: 'off' | 'idle' | 'building' | 'ready'
  /** How the index learns of changes: from a `watch`, or by a `sweep` with `stat`. A `scan` keeps nothing. */
  freshness: 'watch' | 'sweep' | 'scan'
  reason?: string
  /** The files that the index covers, and the size of their text. */
  files: number
  textBytes: number
  indexBytes: number
  cacheBytes: number
}

/** One folder tree to search. Every query sees all writes that finished before it was made. */
export interface Workspace extends Listing {
  readonly root: string
  grep(query: GrepQuery): Promise<GrepResult>
  /**
   * The same answer in consecutive parts, in bounded memory however much matches. `limit` is `Infinity` by default.
   * Each part has its own `total`, `skipped` and `files`. There is at least one; leaving the loop stops the search.
   */
  grepStream(query: GrepQuery): AsyncIterable<GrepResult>
  glob(query: GlobQuery): Promise<PathsResult>
  /** Builds the index if need be. Queries work before that too. */
  ready(): Promise<void>
  /** Cheap: it touches no file. */
  status(): WorkspaceStatus
  /** Running queries reject with `ABORTED`, and later ones with `UNAVAILABLE`. */
  close(): Promise<void>
}

/** What every kind of workspace takes. */
export interface WorkspaceOptions {
  root: string
  /**
   * Gitignore-style globs, relative to the root, for files and folders that must stay unseen. To every query they
   * do not exist: no glob, explicit path or symlink reaches them, and no total or `skipped` entry counts them.
   */
  deny?: string[]
  /** Lets `path` leave the root. Results are then spelled as `rg` prints them: `path` as given, then the rest. */
  allowOutsideRoot?: boolean
}

export interface LocalOptions extends WorkspaceOptions {
  /** With `false`, every query scans. */
  index?: boolean
  /** `strict` proves freshness with `stat` on every query, which also sees `mmap` writes. */
  freshness?: 'auto' | 'strict'
  /** How much file content may stay in memory: 64 MiB by default, and 1 GiB at most. */
  cacheBytes?: number
  /** How many folders may be watched: by default, half of the system's limit. The others are swept. */
  maxWatches?: number
  /** How many files and folders may be remembered: 500,000 by default. A larger tree is scanned. */
  maxEntries?: number
}
