// A skill enters by two doors: the `skill` tool, and a `/name` that the user types.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { UserMessage } from '@deepseek-ai/dsh-session'
import type { SkillDefinition } from '@deepseek-ai/dsh-skill'
import { skillCaution } from '../../../memory/index.js'
import { workingDirectory } from '../compat.js'
import type { DshHost } from '../host.js'

export const needs = ['skills', 'tools']
export const optional = true

interface Use {
  agent: Agent | undefined
  name: string
  door: 'tool' | 'typed'
  failed: boolean
  signal: AbortSignal
}

async function lookUp({ ctx, runtime }: DshHost, { agent, name, signal }: Use): Promise<SkillDefinition | undefined> {
  try {
    return await ctx.skills.get(name, { cwd: await workingDirectory(ctx, agent, signal), scope: agent, signal })
  } catch (error) {
    if (!signal.aborted) runtime.warn('the source of a skill cannot be found, so it counts as untrusted', error)
    return undefined
  }
}

/** Counts one use, and resolves with the caution that it needs. */
async function admit(host: DshHost, use: Use): Promise<string | undefined> {
  const { door, failed } = use
  const { count } = host.runtime.conversation(use.agent?.session.id)
  const skill = await lookUp(host, use)
  // A name that no skill has is only an argument, and the ledger holds none.
  count.skill({ name: skill?.name ?? '(unknown)', door, failed })
  const caution = failed ? undefined : await skillCaution(skill, host.runtime.settings().memory)
  return caution && count.overhead('skills', caution)
}

function behind(caution: string, content: readonly ContentBlock[]): ContentBlock[] {
  return [{ type: 'text', text: caution }, ...content]
}

export function mount(host: DshHost): void {
  const { ctx, runtime } = host

  ctx.on('tools/post-execute', async ({ name: tool, arguments: args, agent, parent, signal }, result, next) => {
    const decision = await next()
    if (tool !== 'skill' || !runtime.enabled('skills')) return decision
    const failed = result.isError || decision.kind !== 'accept'
    const caution = await admit(host, { agent, name: String(Object(args).name), door: 'tool', failed, signal })
    if (!caution || decision.kind !== 'accept') return decision
    // A Code Mode program gets the value and never sees the content.
    if (decision.value !== undefined || (parent && decision.content === undefined)) {
      const value = Object(decision.value ?? result.value)
      return { ...decision, value: { ...value, content: caution + value.content } }
    }
    return { ...decision, content: behind(caution, decision.content ?? result.content) }
  })

  // Prepended, because the host's own listener adds these messages after its `next()`.
  ctx.on(
    'agent/pre-step',
    async ({ agent, signal }, next) => {
      const decision = await next()
      if (decision.kind !== 'enter' || !runtime.enabled('skills')) return decision
      const mark = async (message: UserMessage): Promise<UserMessage> => {
        if (message.source.kind !== 'skill-invocation') return message
        const caution = await admit(host, { agent, name: message.source.name, door: 'typed', failed: false, signal })
        return caution ? { ...message, content: behind(caution, message.content) } : message
      }
      return { ...decision, messages: await Promise.all(decision.messages.map(mark)) }
    },
    { prepend: true },
  )
}
