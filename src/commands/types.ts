import type { Runtime } from '../conversation/runtime.js'
import type { WorkspaceStatus } from '../search/index.js'

/** The outcome of one of `doctor`'s tests. */
export interface Finding {
  name: string
  status: 'ok' | 'warn' | 'fail'
  detail: string
  /** What to do about it. Set unless all is well. */
  fix?: string
}

/** One of `doctor`'s tests. */
export interface Check {
  name: string
  /** What to do if `run` throws. */
  fix: string
  /** Resolves with what was shown to work, or with findings of its own. */
  run(context: CommandContext): Promise<string | Omit<Finding, 'name'>[]>
}

export interface HostVersion {
  name: string
  /** Absent if it could not be found out. */
  version?: string | undefined
  /** The versions that Winnow's tests run. */
  tested: readonly string[]
  /** If the host's entries for Winnow are not those that this copy would write, the command that renews them. */
  renewWith?: string | undefined
}

export interface ToolLists {
  declared: string[]
  deferred: string[]
  /** Says why the lists are as they are, if that is not plain. */
  note?: string | undefined
}

/** What a command needs from the place where it was typed. A host leaves out what it does not have. */
export interface CommandContext {
  runtime: Runtime
  /** What the user types before a command's name. */
  prefix: 'winnow' | '/winnow'
  conversation?: string | undefined
  /** The hosts that Winnow runs in, or from a shell, those that are installed. */
  hosts?(): Promise<HostVersion[]>
  /** The search engine for this conversation's folder, once it has been opened. */
  search?(): Promise<WorkspaceStatus | undefined> | WorkspaceStatus | undefined
  tools?(): ToolLists
  /** The caller's own tests for `doctor`, about hosts, of which this layer knows nothing. */
  checks?: Check[]
}

export interface Report {
  /** The first line is a summary, because DSH web shows only that until it is expanded. */
  lines: string[]
  /** What `--json` prints. */
  data: unknown
  failed?: boolean
}

export interface Arguments {
  words: string[]
  /** The value of each option that was given. */
  options: Record<string, string | undefined>
}

/** What each command's module exports. */
export interface WinnowCommand {
  /** Options that take a value. Every command also has `--json`. */
  options?: string[]
  /** Set if the command takes words after its name. */
  takesWords?: boolean
  /** A thrown error's message is shown to the user. */
  run(context: CommandContext, args: Arguments): Promise<Report>
}
