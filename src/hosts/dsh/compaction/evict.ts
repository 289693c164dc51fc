import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock, Message } from '@deepseek-ai/dsh-llm'
import type { Session, SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-token-meter'
import { evictHistory, trimmedNote } from '../../../memory/index.js'
import { contentId } from '../../../store/content-id.js'
import { estimateTokens } from '../../../tokens/estimate.js'
import { textOf } from '../compat.js'
import type { DshHost } from '../host.js'
import { override } from './engine.js'
import { historyOf } from './history.js'

/** The host's meter counts four characters as a token. */
const CHARS_PER_TOKEN = 4
/** The host's frame around a checkpoint and ours around the first message, with some to spare. */
const FRAME_TOKENS = 150

/** The host's service that trims the middle out of long results before it compacts. */
export interface Pruner {
  config?: { thresholdChars?: number }
  pruneSession(session: Session): unknown
  pruneContent(content: readonly ContentBlock[]): ContentBlock[] | null
}

/** Nothing is evicted from a model that could not recall it. */
export function evicts({ runtime, ownTools }: DshHost, agent: Agent | undefined): boolean {
  return runtime.enabled('evict') && ownTools.has(agent, 'recall')
}

/** Stores `messages`, and resolves with the marker that takes their place. It may take about `room` tokens. */
export async function evict(
  { ctx, runtime }: DshHost,
  session: Session,
  messages: readonly Message[],
  room: number,
): Promise<ContentBlock[]> {
  const { tokenMeter } = ctx
  const replaced = messages.reduce((sum, message) => sum + tokenMeter.estimateMessage(message), 0)
  const { id, marker } = await evictHistory(runtime.recall, {
    history: historyOf(session, messages),
    conversation: session.id,
    maxTokens: room,
    maxCharacters: (replaced - FRAME_TOKENS) * CHARS_PER_TOKEN,
  })
  // The host would have compacted too, so no saving is claimed.
  const after = estimateTokens(marker.join(''))
  runtime.ledger.record({ feature: 'evict', conversation: session.id, original: id, before: 0, after })
  return marker.map((text) => ({ type: 'text', text }))
}

/**
 * Makes what the pruner trims recallable while `evict` is on. The pruner is synchronous, so each write goes into
 * `writes`, which must be awaited before the next request.
 */
export function storeTrimmed(host: DshHost, pruner: Pruner, writes: Set<Promise<void>>): void {
  const { ctx, runtime } = host

  function trim(conversation: SessionId, content: readonly ContentBlock[]): ContentBlock[] | null {
    const whole = textOf(content)
    // The pruner measures by splitting each result into code points, which is slow over a whole window.
    const trimmed = whole.length <= (pruner.config?.thresholdChars ?? 0) ? null : pruner.pruneContent(content)
    if (!trimmed) return null
    const write: Promise<void> = runtime.recall
      .put(whole, { conversation })
      .catch((error) => runtime.warn('the recall store cannot be written', error))
      .then(() => void writes.delete(write))
    writes.add(write)
    const original = contentId(whole)
    const text = trimmedNote(original)
    runtime.ledger.record({
      feature: 'evict',
      kind: 'overhead',
      conversation,
      original,
      before: 0,
      after: estimateTokens(text),
    })
    return [{ type: 'text', text }, ...trimmed]
  }

  override(ctx, pruner, 'pruneSession', (stock) => (session) => {
    if (!evicts(host, ctx.agents.get(session.id))) return stock.call(pruner, session)
    const pruneContent: Pruner['pruneContent'] = (content) => trim(session.id, content)
    return stock.call(Object.assign(Object.create(pruner), { pruneContent }), session)
  })
}
