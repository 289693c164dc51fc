// Condensing as a step in a conversation: which results it applies to, under which settings, and on which thread.

import { type Invocation, invocationsOf, optsOut, programOf, runs } from '../base/command.js'
import { footer } from '../base/marks.js'
import { quoteWords } from '../base/quote.js'
import { MIN_BYTES } from '../condense/index.js'
import { estimateTokens } from '../tokens/estimate.js'
import { fileOf, isFileReader, requestOf } from './calls.js'
import type { Conversation } from './conversation.js'
import { type Context, type Draft, recallLine } from './draft.js'
import { leversFor } from './lossless/draft.js'
import { tidyLayout } from './lossless/index.js'
import { subjectOf } from './lossless/subject.js'
import type { Exchange } from './seen.js'
import { commandExemption, isExactTool } from './shorten/exempt.js'
import { earlierSize, runJob, type Shortened } from './shorten/job.js'
import { sizeOf } from './shorten/source.js'
import type { Call, CallResult } from './types.js'

/** Larger output is left to the host. */
const MAX_BYTES = 256 * 2 ** 20
/** Up to this size, condensing takes less time than a thread takes to start. */
const INLINE_BYTES = 256 * 1024
/** A tool's result was asked for as data, so it has to be larger than a command's before it is shortened. */
const MIN_TOOL_BYTES = 8 * 1024
/** Earlier runs of a command that are searched for a line. An older line is shown again. */
const MAX_EARLIER = 20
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

/** Nothing for a read, a search or an edit, which are never cut. */
export function condensable(call: Call): Condensable | undefined {
  const { kind, tool = '', command } = call
  if (kind === 'shell') {
    const invocations = invocationsOf(command ?? '')
    return { command, invocations, program: programOf(invocations), minBytes: MIN_BYTES }
  }
  if (kind !== 'other' || isExactTool(tool) || REPORTS.test(tool)) return undefined
  const given: unknown = Object(call.args).command
  const like = isFileReader(tool) ? quoteWords(['cat', fileOf(call) ?? 'file.txt']) : given
  const invocations = [{ words: [tool], preamble: [] }]
  return { command: typeof like === 'string' ? like : undefined, invocations, program: tool, minBytes: MIN_TOOL_BYTES }
}

/** The results of this command's earlier runs, back to the last one that the host has cut. */
function earlierRuns(result: CallResult, context: readonly Exchange[]): string[] {
  const request = requestOf(result)
  const runs = context.filter((exchange) => exchange.request === request)
  const intact = runs.slice(runs.findLastIndex(({ cutByHost }) => cutByHost) + 1)
  return intact.slice(-MAX_EARLIER).map(({ text }) => text)
}

/** The output in fewer tokens, with its original stored. Resolves with nothing if it is small, exact or excluded. */
async function shorten(
  { runtime, id: conversation, seam }: Conversation,
  result: CallResult,
  { command, invocations, minBytes }: Condensable,
  context: Context,
): Promise<Shortened | undefined> {
  const { output, stderr, exitCode, shown, cut, signal, maxBytes = Infinity } = result
  const size = sizeOf(output) + sizeOf(stderr)
  const settings = runtime.settings().condense
  if (size < minBytes || size > MAX_BYTES || commandExemption(invocations, settings)) return undefined
  const filters = Object.values(settings.filters).filter((filter) => runs(invocations, filter.command))
  const usesRtk = runtime.enabled('rtk') && settings.rtk && filters.length === 0 && !optsOut(invocations, 'rtk')
  const job = {
    ...{ command, output, stderr, exitCode, shown, cut, conversation, filters },
    maxBytes: maxBytes - Buffer.byteLength(recallLine(seam, '')) + footer('').length,
    earlier: settings.repeats && result.kind === 'shell' ? earlierRuns(result, context().exchanges) : undefined,
    rtkEnv: usesRtk ? { ...runtime.env } : undefined,
    limits: { answerTokens: settings.answerTokens, noiseTokens: settings.noiseTokens },
  }
  // Only a thread can be stopped if a user's pattern never returns.
  const work = size + (await earlierSize(job, runtime.recall))
  if (work <= INLINE_BYTES && filters.length === 0) return runJob(job, runtime.recall)
  // Loaded late, because a hook pays for each module at every call.
  const { runOffThread } = await import('./shorten/thread.js')
  return runOffThread(job, runtime.home, work, signal)
}

/** The condensed revision of a result, with what it saves. What is left of an answer is tidied too. */
export async function condensedDraft(
  conversation: Conversation,
  result: CallResult,
  what: Condensable,
  context: Context,
): Promise<Draft | undefined> {
  const shortened = await shorten(conversation, result, what, context)
  if (!shortened || (shortened.isAnswer && result.showsMore)) return undefined
  const { id, by, before, isAnswer } = shortened
  const body = shortened.text.slice(0, shortened.text.lastIndexOf(footer(id)))
  const isTidied = isAnswer && leversFor(conversation, result).tidy
  const text = `${isTidied ? tidyLayout(body, subjectOf(result)) : body}${recallLine(conversation.seam, id)}\n`
  const tokens = estimateTokens(text)
  return {
    revision: { text, id },
    isAnswer,
    tokens,
    savings: [[by, { before, after: result.unsure ? before : tokens }]],
  }
}
