/**
 * Store first, then shorten: the step that every host takes between a tool and the model. Call it only for text that
 * a model will read, and only if that model can reach recall.
 */
import { type Invocation, invocationsOf, optsOut, programOf, quoteWords, runs } from '../base/command.js'
import { MIN_BYTES } from '../condense/index.js'
import type { Runtime } from './runtime.js'
import { commandExemption, isExactTool } from './shorten/exempt.js'
import { earlierSize, type HostOutput, runJob, type Shortened } from './shorten/job.js'
import { sizeOf, tokensIn } from './shorten/source.js'

export type { Shortened } from './shorten/job.js'
export type { Source } from './shorten/source.js'

/** Larger output is left to the host. */
export const MAX_BYTES = 256 * 2 ** 20
/** Up to this size, condensing takes less time than a thread takes to start. */
const INLINE_BYTES = 256 * 1024
/** A tool's result was asked for as data, so it has to be larger than a command's before it is shortened. */
const MIN_TOOL_BYTES = 8 * 1024
/** Earlier results that are searched for a line. An older line is shown again. */
const MAX_EARLIER = 20
const FILE_READER = /(?:read|get|view|open|cat)\w*file|file_contents?|(?:^|__)(?:read|view|cat)$/i

export interface ShortenRequest extends HostOutput {
  signal?: AbortSignal | undefined
}

export interface ToolResultRequest extends Omit<ShortenRequest, 'command' | 'stderr'> {
  /** The tool's name as the model knows it, and what it was called with. */
  tool: string
  args?: unknown
}

async function condenseAndStore(
  runtime: Runtime,
  request: ShortenRequest,
  invocations: Invocation[],
): Promise<Shortened | undefined> {
  const { signal, ...output } = request
  const size = sizeOf(output.output) + sizeOf(output.stderr)
  const settings = runtime.settings().condense
  if (size < MIN_BYTES || size > MAX_BYTES || commandExemption(invocations, settings)) return undefined
  const filters = Object.values(settings.filters).filter((filter) => runs(invocations, filter.command))
  const earlier = settings.repeats ? output.earlier?.slice(-MAX_EARLIER) : undefined
  const rtkEnv =
    runtime.enabled('rtk') && settings.rtk && filters.length === 0 && !optsOut(invocations, 'rtk')
      ? { ...runtime.env }
      : undefined
  const job = { ...output, filters, earlier, rtkEnv }
  // Only a thread can be stopped if a user's pattern never returns.
  const work = size + (await earlierSize(job, runtime.recall))
  if (work <= INLINE_BYTES && filters.length === 0) return runJob(job, runtime.recall)
  // Loaded late, because a hook pays for each module at every call.
  const { runOffThread } = await import('./shorten/thread.js')
  return runOffThread(job, runtime.home, work, signal)
}

/** Output that was left alone is counted too, so that `winnow stats` can name what costs most and saves least. */
function record(runtime: Runtime, request: ShortenRequest, program: string | undefined, result?: Shortened): void {
  const { conversation, shown, output, stderr } = request
  const before = result?.before ?? (shown === undefined ? tokensIn(output) + tokensIn(stderr) : tokensIn(shown))
  const after = result?.after ?? before
  const feature = result?.by ?? 'condense'
  runtime.ledger.record({ feature, conversation, program, original: result?.id, before, after })
}

async function failOpen(runtime: Runtime, work: () => Promise<Shortened | undefined>): Promise<Shortened | undefined> {
  try {
    return runtime.enabled('condense') ? await work() : undefined
  } catch (error) {
    runtime.warn('output was left whole, because it could not be condensed and stored', error)
    return undefined
  }
}

/**
 * A command's output in fewer tokens, with its original stored and the saving recorded. Resolves with nothing if the
 * host's own text should stand: the output is small, exact or excluded, or something failed. Never rejects.
 */
export function shorten(runtime: Runtime, request: ShortenRequest): Promise<Shortened | undefined> {
  return failOpen(runtime, async () => {
    const invocations = invocationsOf(request.command ?? '')
    const result = await condenseAndStore(runtime, request, invocations)
    record(runtime, request, programOf(invocations), result)
    return result
  })
}

/** The command that would have printed the same, which tells the condenser that a file's text must stay exact. */
function commandLike(tool: string, args: unknown): string | undefined {
  const { path, file_path, filePath, command } = Object(args)
  const file = [path, file_path, filePath].find((value) => typeof value === 'string') ?? 'file.txt'
  if (FILE_READER.test(tool)) return quoteWords(['cat', file])
  return typeof command === 'string' ? command : undefined
}

/** `shorten` for the text that another tool returned, such as an MCP server's. */
export function shortenToolResult(
  runtime: Runtime,
  { tool, args, ...rest }: ToolResultRequest,
): Promise<Shortened | undefined> {
  return failOpen(runtime, async () => {
    if (isExactTool(tool)) return undefined
    const request = { ...rest, command: commandLike(tool, args) }
    const large = sizeOf(request.output) >= MIN_TOOL_BYTES
    const result = large ? await condenseAndStore(runtime, request, [{ words: [tool], preamble: [] }]) : undefined
    record(runtime, request, tool, result)
    return result
  })
}
