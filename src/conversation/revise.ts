// Decides what one result becomes.
import { footer, PREFIX } from '../base/marks.js'
import { estimateTokens } from '../tokens/estimate.js'
import { requestOf } from './calls.js'
import type { Conversation } from './conversation.js'
import type { Exchange } from './seen.js'
import { tokensIn } from './shorten/source.js'
import { type Condensable, condensable, shorten } from './shorten.js'
import type { CallResult, Revision, Seam } from './types.js'

/** Earlier results that are searched for a line. An older line is shown again. */
const MAX_EARLIER = 20

/** The line that ends a result from which something was left out. Hosts without a recall tool cut long output. */
function recallLine({ recallCommand }: Seam, id: string): string {
  if (!recallCommand) return footer(id)
  return `${PREFIX} full output (add --lines A-B or --grep REGEX for a part): ${recallCommand} ${id}`
}

/** The results of this command's earlier runs, back to the last one that the host has cut. */
function earlierRuns(result: CallResult, context: readonly Exchange[]): string[] {
  if (result.kind !== 'shell') return []
  const request = requestOf(result)
  const runs = context.filter((exchange) => exchange.request === request)
  const intact = runs.slice(runs.findLastIndex(({ cutByHost }) => cutByHost) + 1)
  return intact.slice(-MAX_EARLIER).map(({ text }) => text)
}

async function condensed(
  { runtime, id: conversation, seam, count }: Conversation,
  result: CallResult,
  what: Condensable,
  context: readonly Exchange[],
): Promise<Revision | undefined> {
  const { output, stderr, exitCode, shown, cut, signal, maxBytes = Infinity } = result
  const room = maxBytes - Buffer.byteLength(recallLine(seam, '')) + footer('').length
  const earlier = earlierRuns(result, context)
  const request = { output, stderr, exitCode, shown, cut, signal, conversation, earlier, maxBytes: room }
  const shortened = await shorten(runtime, what, request)
  if (!shortened) return undefined
  const { id, by, before } = shortened
  const text = `${shortened.text.slice(0, shortened.text.lastIndexOf(footer(id)))}${recallLine(seam, id)}\n`
  if ((await result.deliver?.({ text, id })) === false) return undefined
  count.result(by, what.program, { before, after: result.unsure ? before : estimateTokens(text) }, id)
  return { text, id }
}

export async function revise(
  conversation: Conversation,
  result: CallResult,
  context: readonly Exchange[],
): Promise<Revision | undefined> {
  const what = conversation.runtime.enabled('condense') ? condensable(result) : undefined
  if (!what) return undefined
  const revision = await condensed(conversation, result, what, context)
  if (revision) return revision
  // Output that was left alone is counted too, so that `winnow stats` can name what costs most and saves least.
  const { shown, output, stderr } = result
  const before = shown === undefined ? tokensIn(output) + tokensIn(stderr) : tokensIn(shown)
  conversation.count.result('condense', what.program, { before, after: before })
  return undefined
}
