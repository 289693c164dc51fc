import type { SpillRef } from '@deepseek-ai/dsh-spill'
import * as stock from '@deepseek-ai/dsh-tool-fs-search'
import type { JsonValue, ToolDefinition } from '@deepseek-ai/dsh-tools'
import type { Workspace } from '../../../search/index.js'
import type { HintWording } from '../../../tools/search-hints.js'

/** One call of the host's `grep` or `glob`. */
export interface SearchCall {
  workspace: Workspace
  /** The host's own definition, which renders the answer. */
  tool: ToolDefinition
  signal: AbortSignal
  /** A program receives the value itself and expects all of it. */
  forProgram: boolean
  /** The setting `search.enclosing`. */
  enclosing: boolean
}

/**
 * The host copies, validates and freezes a value on the main thread, which takes seconds for 200,000 matches. So the
 * value holds only the results that the model sees, and `cut` holds the map that it sees them in.
 */
export interface Answer {
  value: JsonValue
  cut?: {
    total: number
    /** The text of the file that the model can read for the rest. Absent past `MAX_FULL_CHARS`. */
    full?: string
    render(saved: SpillRef | undefined): string
    /** What the host would have shown. */
    page: string
  }
  /** Lines to add below the host's text. */
  hints: string[]
}

/** The most that is kept of a full result. The host's own limit on a command's output is the same. */
export const MAX_FULL_CHARS = 64 * 2 ** 20

/**
 * How many results the tool shows, which its description states: "the first N" until DSH 0.1.7, then "up to N". If it
 * does not say, or if the host samples its page from all the results, the host gets them all.
 */
export function pageSize({ tool, forProgram }: Pick<SearchCall, 'tool' | 'forProgram'>): number {
  if (forProgram || /\bsampl/i.test(tool.description)) return Infinity
  return Number(/returns (?:the first|up to) (\d+) (?:matches|paths)/i.exec(tool.description)?.[1] ?? Infinity)
}

/** The host's `grep` has no switch for hidden or ignored files, but it searches any path that is named. */
export function hintWording({ workspace }: SearchCall): HintWording {
  return {
    howToInclude: () => 'To search one, give it as path.',
    showPath: (path) => stock.toWorkdirRelative(path, workspace.root),
  }
}
