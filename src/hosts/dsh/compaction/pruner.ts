// Before it compacts, the host trims the middle out of long results. While `evict` is on, those can be recalled too.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import { trimmedNote } from '../../../memory/index.js'
import { textOf, toolResultsOf } from '../compat.js'
import type { DshHost } from '../host.js'
import { type Engine, override, serviceOf } from './engine.js'
import { evicts } from './evict.js'

type Content = readonly ContentBlock[]

interface Pruner {
  config?: { thresholdChars?: number }
  pruneSession(session: Session): unknown
  pruneContent(content: Content): ContentBlock[] | null
}

/** The recall ids of the long results that are stored. */
const ids = new WeakMap<Content, string>()

/** The pruner is synchronous, so each long result is stored before the engine gets a chance to call it. */
export function storeTrimmed(host: DshHost, engine: Engine, agent: Agent): void {
  const { ctx, runtime } = host
  const pruner = serviceOf<Pruner>(ctx, agent, 'toolResultPruner')
  if (!pruner?.pruneContent) return
  // The pruner measures by splitting each result into code points, which is slow over a whole window.
  const isLong = (content: Content): boolean => textOf(content).length > (pruner.config?.thresholdChars ?? 0)

  async function storeLong(session: Session): Promise<void> {
    for (const { content } of session.deriveMessages().flatMap(toolResultsOf)) {
      if (ids.has(content) || !isLong(content)) continue
      const id = await runtime.conversation(session.id).store(textOf(content))
      if (id) ids.set(content, id)
    }
  }

  const trim = ({ id: conversation }: Session, content: Content): ContentBlock[] | null => {
    const trimmed = isLong(content) ? pruner.pruneContent(content) : null
    const original = ids.get(content)
    if (!trimmed || !original) return trimmed
    const text = runtime.conversation(conversation).count.overhead('evict', trimmedNote(original), original)
    return [{ type: 'text', text }, ...trimmed]
  }

  override(ctx, engine, 'compactIfNeeded', (stock) => async (caller, ...rest) => {
    if (evicts(host, caller)) await storeLong(caller.session)
    return stock.call(engine, caller, ...rest)
  })

  override(ctx, pruner, 'pruneSession', (stock) => (session) => {
    if (!evicts(host, ctx.agents.get(session.id))) return stock.call(pruner, session)
    const pruneContent: Pruner['pruneContent'] = (content) => trim(session, content)
    return stock.call(Object.assign(Object.create(pruner), { pruneContent }), session)
  })
}
