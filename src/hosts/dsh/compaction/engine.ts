// The host's own compaction engine, as far as Winnow touches it.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { BasicCompactionEngine } from '@deepseek-ai/dsh-compaction-basic'
import type { ContentBlock, Message } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import { roomToKeep } from '../../../memory/index.js'
import { estimateTokens } from '../../../tokens/estimate.js'
import { lastRequest, reservedTokens } from '../compat.js'

export interface Summary {
  summary: ContentBlock[]
  provider: string
  model: string
}

/** `summarize` is the engine's documented hook. It is protected, so its type is restated here. */
export type Engine = Pick<BasicCompactionEngine, 'config' | 'compactIfNeeded' | 'compactRegion'> & {
  summarize(input: { messages: readonly Message[] }, agent: Agent, signal?: AbortSignal): Promise<Summary>
}

/** The instance that serves this agent, without Cordis's proxy. In the web profile it lives inside the preset. */
export function serviceOf<T>(ctx: Context, agent: Agent, name: string): T | undefined {
  const service = ctx.get('agentPresets')?.serviceFor(agent, name) ?? ctx.get(name)
  return service?.[Symbol.for('cordis.original')] ?? service
}

/** Undefined if the agent does not compact, or does so with another kind of engine. */
export function engineOf(ctx: Context, agent: Agent): Engine | undefined {
  const engine = serviceOf<Engine>(ctx, agent, 'compaction')
  return typeof engine?.summarize === 'function' && engine.config?.thresholdRatio ? engine : undefined
}

/** Replaces a method of a host object for as long as `ctx` lives. */
export function override<T extends object, K extends keyof T>(
  ctx: Context,
  target: T,
  key: K,
  wrap: (stock: T[K]) => T[K],
): void {
  ctx.effect(() => {
    const stock = target[key]
    target[key] = wrap(stock)
    return () => {
      target[key] = stock
    }
  })
}

/** How many tokens a compaction may keep word for word, going by the user's own compaction settings. */
export function roomIn(session: Session, { config }: Engine): number {
  const { provider, model, contextWindow: window } = session.requestContext() ?? {}
  if (!window) return Number.POSITIVE_INFINITY
  const policy = config.modelPolicies.find((other) => other.provider === provider && other.model === model)
  const retention = (policy?.retainTokens ?? policy?.retainRatio) === undefined ? config : policy
  const { reply, headroom } = reservedTokens(session, { ...config, ...policy })
  return roomToKeep({
    window,
    threshold: Math.min(window * (policy?.thresholdRatio ?? config.thresholdRatio), window - reply - headroom),
    prefix: estimateTokens(JSON.stringify(lastRequest(session) ?? '')),
    tail: retention?.retainTokens ?? (window - reply) * (retention?.retainRatio ?? 0),
  })
}
