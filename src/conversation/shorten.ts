// Condensing as a step in a conversation: which results it applies to, under which settings, and on which thread.
import { type Invocation, invocationsOf, optsOut, programOf, runs } from '../base/command.js'
import { quoteWords } from '../base/quote.js'
import { MIN_BYTES } from '../condense/index.js'
import { fileOf } from './calls.js'
import type { Runtime } from './runtime.js'
import { commandExemption, isExactTool } from './shorten/exempt.js'
import { earlierSize, type HostOutput, runJob, type Shortened } from './shorten/job.js'
import { sizeOf } from './shorten/source.js'
import type { Call } from './types.js'

/** Larger output is left to the host. */
export const MAX_BYTES = 256 * 2 ** 20
/** Up to this size, condensing takes less time than a thread takes to start. */
const INLINE_BYTES = 256 * 1024
/** A tool's result was asked for as data, so it has to be larger than a command's before it is shortened. */
const MIN_TOOL_BYTES = 8 * 1024
const FILE_READER = /(?:read|get|view|open|cat)\w*file|file_contents?|(?:^|__)(?:read|view|cat)$/i
/** Hosts' own tools that return prose to be read whole: a subagent's report, a skill, a page, a program's answer. */
const REPORTS = /^(?:(?:sub)?agent|task|skill|web_?(?:fetch|search)|run_code|(?:job|task)_?output|exit_?plan_?mode)$/i

/** A call whose result may be condensed. */
export interface Condensable {
  /** The command line, or for a tool the one that would have printed the same. */
  command: string | undefined
  invocations: Invocation[]
  /** The name that the ledger credits. */
  program: string | undefined
  minBytes: number
}

export interface ShortenRequest extends Omit<HostOutput, 'command'> {
  signal?: AbortSignal | undefined
}

/** Nothing for a read, a search or an edit, which are never cut. */
export function condensable(call: Call): Condensable | undefined {
  const { kind, tool = '', command } = call
  if (kind === 'shell') {
    const invocations = invocationsOf(command ?? '')
    return { command, invocations, program: programOf(invocations), minBytes: MIN_BYTES }
  }
  if (kind !== 'other' || isExactTool(tool) || REPORTS.test(tool)) return undefined
  const given: unknown = Object(call.args).command
  const like = FILE_READER.test(tool) ? quoteWords(['cat', fileOf(call) ?? 'file.txt']) : given
  const invocations = [{ words: [tool], preamble: [] }]
  return { command: typeof like === 'string' ? like : undefined, invocations, program: tool, minBytes: MIN_TOOL_BYTES }
}

/** The output in fewer tokens, with its original stored. Resolves with nothing if it is small, exact or excluded. */
export async function shorten(
  runtime: Runtime,
  { command, invocations, minBytes }: Condensable,
  { signal, ...output }: ShortenRequest,
): Promise<Shortened | undefined> {
  const size = sizeOf(output.output) + sizeOf(output.stderr)
  const settings = runtime.settings().condense
  if (size < minBytes || size > MAX_BYTES || commandExemption(invocations, settings)) return undefined
  const filters = Object.values(settings.filters).filter((filter) => runs(invocations, filter.command))
  const earlier = settings.repeats ? output.earlier : undefined
  const rtkEnv =
    runtime.enabled('rtk') && settings.rtk && filters.length === 0 && !optsOut(invocations, 'rtk')
      ? { ...runtime.env }
      : undefined
  const job = { ...output, command, filters, earlier, rtkEnv }
  // Only a thread can be stopped if a user's pattern never returns.
  const work = size + (await earlierSize(job, runtime.recall))
  if (work <= INLINE_BYTES && filters.length === 0) return runJob(job, runtime.recall)
  // Loaded late, because a hook pays for each module at every call.
  const { runOffThread } = await import('./shorten/thread.js')
  return runOffThread(job, runtime.home, work, signal)
}
