// Decides what one result becomes. Lossless comes before lossy: a result is only cut if that is the shorter way, and
// an answer only if it is still too long once it has been said briefly.

import { requestOf } from './calls.js'
import type { Conversation } from './conversation.js'
import type { Context, Draft } from './draft.js'
import { losslessDraft } from './lossless/draft.js'
import type { Exchange } from './seen.js'
import { sizeOf, tokensIn } from './shorten/source.js'
import { type Condensable, condensable, condensedDraft } from './shorten.js'
import type { CallResult, Revision } from './types.js'

/** Tools that return recalled text or schemas, or pass on a result that has been through here already. */
const OWN_TOOL = /(?:^|__|[./])(?:recall|tool_search|tool_call)$/
/** A call that is repeated within this many results, with no edit between, asks again for what was just cut. */
const RECENT_RESULTS = 5
/** Noise that is larger stays condensed however often it is asked for. */
const MAX_WHOLE_NOISE_BYTES = 64 * 1024

/**
 * Whether the model is asking again for what was just cut, and the host would show it all. A second run of a build
 * or a test is usually a check for a change, so noise has to be asked for once more than an answer.
 */
function isWantedWhole(
  result: CallResult,
  { revision: { id }, isAnswer }: Draft,
  context: readonly Exchange[],
): boolean {
  const size = sizeOf(result.output) + sizeOf(result.stderr)
  const room = result.shown === undefined ? (result.maxBytes ?? Infinity) : Buffer.byteLength(result.shown) + 1
  if (size > room || (!isAnswer && size > MAX_WHOLE_NOISE_BYTES)) return false
  const recent = context.slice(-RECENT_RESULTS)
  const request = requestOf(result)
  const runs = recent
    .slice(recent.findLastIndex(({ kind }) => kind === 'edit') + 1)
    .filter((it) => it.request === request && !it.cutByHost)
  const needed = isAnswer ? 1 : 2
  return runs.length >= needed && runs.slice(-needed).every(({ text }) => text.includes(id!))
}

async function bestDraft(
  conversation: Conversation,
  result: CallResult,
  what: Condensable | undefined,
  context: Context,
): Promise<Draft | undefined> {
  const condensed = what && (await condensedDraft(conversation, result, what, context))
  if (condensed && isWantedWhole(result, condensed, context().exchanges)) return losslessDraft(conversation, result)
  const lossless = await losslessDraft(conversation, result, context)
  if (!lossless || !condensed) return lossless ?? condensed
  const limit = condensed.isAnswer ? conversation.runtime.settings().condense.answerTokens : 0
  return lossless.tokens <= Math.max(limit, condensed.tokens) ? lossless : condensed
}

export async function revise(
  conversation: Conversation,
  result: CallResult,
  context: Context,
): Promise<Revision | undefined> {
  const { runtime, count } = conversation
  if (OWN_TOOL.test(result.tool ?? '')) return undefined
  const what = condensable(result)
  const program = what ? what.program : result.tool
  const condensing = runtime.enabled('condense') ? what : undefined
  const draft = await bestDraft(conversation, result, condensing, context)
  if (draft) {
    const { revision, savings, unstored } = draft
    if (unstored !== undefined) await runtime.recall.put(unstored, { conversation: conversation.id })
    if ((await result.deliver?.(revision)) !== false) {
      for (const [at, [feature, sizes]] of savings.entries()) {
        if (sizes.before > 0) count.result(feature, program, sizes, at === 0 ? revision.id : undefined)
      }
      return revision
    }
  }
  if (condensing) {
    // Output that was left alone is counted too, so that `winnow stats` can name what costs most and saves least.
    const { shown, output, stderr } = result
    const before = shown === undefined ? tokensIn(output) + tokensIn(stderr) : tokensIn(shown)
    count.result('condense', program, { before, after: before })
  }
  return undefined
}
