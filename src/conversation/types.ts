// What a host tells the conversation layer, and what it gets back.

export type ResultKind = 'shell' | 'read' | 'search' | 'edit' | 'other'

/** One call of a tool. */
export interface Call {
  kind: ResultKind
  /** The tool's name as the model knows it, and what it was called with. */
  tool?: string | undefined
  args?: unknown
  /** For a shell: the command line. */
  command?: string | undefined
  /** For a read that the host numbers afterwards: the number of the first line. Only its ends are ever left out. */
  firstLine?: number | undefined
  /** The host's id for the call. */
  callId?: string | undefined
}

/** Bytes `start` to `end` of a file, such as the one to which a host spills long output. */
export interface FileSlice {
  file: string
  start: number
  end: number
}

export type Source = string | Uint8Array | FileSlice

/** A call's result, before the model sees it. Only `kind` and `output` are required. */
export interface CallResult<Output extends Source = Source> extends Call {
  /** All that the tool returned, or a command's stdout if `stderr` is given. Without the host's own notices. */
  output: Output
  stderr?: Source | undefined
  exitCode?: number | null | undefined
  /** What the host would show in place of `output`, if that is less than all of it. Savings count against this. */
  shown?: string | undefined
  /** Set if the host had already dropped a part of `output`. */
  cut?: boolean | undefined
  /** The size past which the host cuts a result, less whatever the host adds to the text. */
  maxBytes?: number | undefined
  /** Set if the host itself shows more than `maxBytes`, which only binds a revision. An answer is then never cut. */
  showsMore?: boolean | undefined
  /** Set if a program reads the result, and not the model. It is then left exact. */
  forProgram?: boolean | undefined
  /** Set if the model may be shown another copy of the result, so that no saving can be claimed. */
  unsure?: boolean | undefined
  /** For a host that may fail to put a revision in place. It does so here, and on `false` nothing is counted. */
  deliver?: ((revision: Revision) => boolean | Promise<boolean>) | undefined
  signal?: AbortSignal | undefined
}

/** What to show in place of a result. */
export interface Revision {
  text: string
  /** The recall id of the original, if something was left out. */
  id?: string | undefined
  /** For a result that had `firstLine`: the number at which `text` starts, and what to tell the model beside it. */
  firstLine?: number | undefined
  note?: string | undefined
}

/** A call, or the result of an earlier one. The functions are only called for a step that is new. */
export type HistoryItem =
  { callId: string; tool: string; args: () => unknown } | { callId: string; text: string; cutByHost?: () => boolean }

/** What a host can do and knows. With neither `history` nor `remember`, nothing counts as seen. */
export interface Seam {
  /** False if the model cannot reach recall. Every result then stays as it is. */
  canRecall?: boolean | undefined
  /** For a model that has no recall tool: the shell command that prints an original, up to the id. */
  recallCommand?: string | undefined
  /** The calls and results that the next request will carry, oldest first. */
  history?: (() => HistoryItem[]) | undefined
  /** Results count as seen until `compacted()`, and are kept in memory. */
  remember?: boolean | undefined
  /** Set if the host's reads have no line numbers, so that a number at the start of a line is the file's own. */
  bareReads?: boolean | undefined
}
