// Records what each request cost: Winnow's own schemas as they were sent, and the provider's counts.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { TokenUsage, ToolSchema } from '@deepseek-ai/dsh-llm'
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
  const own = sentSchemas(host, agent).filter(({ name }) => host.ownTools.has(agent, name))
  const { inputTokens = 0, cacheWriteTokens = 0, cacheReadTokens: cached = 0, outputTokens: output = 0 } = usage ?? {}
  host.runtime
    .conversation(agent.session.id)
    .count.request({ uncached: inputTokens + cacheWriteTokens, cached, output }, own)
}

export function meterRequests(host: DshHost): void {
  const { ctx, runtime } = host
  ctx.on('session/event', (session, event) => {
    if (event.type !== 'assistant/message') return
    try {
      const agent = ctx.get('agents')?.get(session.id)
      if (agent) record(host, agent, event.data.usage)
    } catch (error) {
      runtime.warn('requests are not being counted', error)
    }
  })
}
