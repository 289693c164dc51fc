// Records what each request cost: Winnow's own schemas as they were sent, and the provider's counts.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { TokenUsage, ToolSchema } from '@deepseek-ai/dsh-llm'
import { recordSchemas } from '../../../tools/own-schemas.js'
import { lastRequest, usesCodeMode } from '../compat.js'
import type { DshHost } from '../host.js'

/** In Code Mode the schemas are declarations in the system prompt, of about the same size. */
function sentSchemas({ ctx }: DshHost, agent: Agent): ToolSchema[] {
  const { tools = [], system = '' } = lastRequest(agent.session) ?? {}
  if (!usesCodeMode(tools.map(({ name }) => name))) return tools
  const inSdk = new Set(Array.from(system.matchAll(/^\s*(?:async def )?(\w+)\s*[:(]/gm), ([, name]) => name))
  return [...tools, ...(ctx.get('tools')?.schemas(agent) ?? []).filter(({ name }) => inSdk.has(name))]
}

function record(host: DshHost, agent: Agent, usage: TokenUsage | undefined): void {
  const conversation = agent.session.id
  const own = sentSchemas(host, agent).filter(({ name }) => host.ownTools.has(agent, name))
  recordSchemas(host.runtime.ledger, conversation, own)
  host.runtime.ledger.recordRequest({
    conversation,
    uncached: (usage?.inputTokens ?? 0) + (usage?.cacheWriteTokens ?? 0),
    cached: usage?.cacheReadTokens ?? 0,
    output: usage?.outputTokens ?? 0,
  })
}

export function meterRequests(host: DshHost): void {
  const { ctx, runtime } = host
  ctx.on('session/event', (session, event) => {
    if (event.type !== 'assistant/message' || !Object.values(runtime.settings().features).includes(true)) return
    try {
      const agent = ctx.get('agents')?.get(session.id)
      if (agent) record(host, agent, event.data.usage)
    } catch (error) {
      runtime.warn('requests are not being counted', error)
    }
  })
}
