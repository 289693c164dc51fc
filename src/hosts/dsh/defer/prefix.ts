// Shapes each request's tool list and system prompt. This changes what the model sees and nothing else: restrictions,
// guards and approvals work on the registry, which is left alone.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import { estimateTokens } from '../../../tokens/estimate.js'
import type { Deferring } from './conversations.js'
import { type Layout, listingSection, listingSectionIn, modeOf, newLayout, previousLayout } from './layout.js'
import { isGuidance, PAIR, RUN_CODE, toolsGuidedBy } from './rules.js'
import { renderSdk, SDK_SECTION, sdkIn } from './sdk.js'

type Section = PromptAssembly['sections'][number]

const LISTING_SECTION = 'winnow:deferred-tools'

const namesOf = (tools: readonly ToolSchema[]): string[] => tools.map(({ name }) => name)

function rendered({ text }: Section, { variables }: PromptAssembly): string {
  return text.replace(/\{\{(\w+)\}\}/g, (reference, name) => variables[name] ?? reference)
}

function layoutFor(
  host: Deferring,
  agent: Agent,
  assembly: PromptAssembly,
  tools: ToolSchema[],
  prompt: string,
): Layout | undefined {
  // Another plugin's tool search may work by changing the list.
  if (PAIR.some((name) => host.ctx.tools.get(name, agent) && !host.ownTools.has(agent, name))) return undefined
  const mode = modeOf(assembly.tools)
  const previous = previousLayout(agent)
  // After a change of mode the old declarations could not be called.
  if (previous?.mode === mode) {
    const isMinimal = host.ctx.get('agentPresets')?.composedPreset?.(agent.ctx) === 'minimal'
    return previous.declared.has('tool_search') || (host.runtime.enabled('defer') && !isMinimal) ? previous : undefined
  }
  return PAIR.every((name) => host.ownTools.has(agent, name)) ? newLayout(host, mode, tools, prompt) : undefined
}

/** The guidance sections that stay out of the prompt, each with the tools that it is about. */
function deferredGuidance(assembly: PromptAssembly, layout: Layout, names: string[]): Map<Section, string[]> {
  const deferred = new Map<Section, string[]>()
  for (const section of assembly.sections.filter(({ name }) => isGuidance(name))) {
    const tools = toolsGuidedBy(section.name, names)
    if (tools.some((name) => layout.declared.has(name))) continue
    const stays = layout.previous ? layout.previous.system.includes(rendered(section, assembly)) : tools.length === 0
    if (!stays) deferred.set(section, tools)
  }
  return deferred
}

function sdkFor({ ctx }: Deferring, agent: Agent, { previous, declared }: Layout, full: string): string {
  if (previous) return sdkIn(previous.system) ?? full
  return renderSdk(
    ctx,
    agent,
    [...declared].filter((name) => name !== RUN_CODE && name !== 'tool_call'),
  )
}

/** Winnow's own tools count on neither side: stock has none, and the ledger charges for those that are declared. */
function recordSaving(host: Deferring, agent: Agent, before: PromptAssembly, after: PromptAssembly): void {
  const size = ({ tools, sections }: PromptAssembly): number =>
    estimateTokens(JSON.stringify(tools.filter(({ name }) => !host.ownTools.has(agent, name)))) +
    sections.reduce((sum, { name, text }) => sum + (name === LISTING_SECTION ? 0 : estimateTokens(text)), 0)
  host.runtime.conversation(agent.session.id).count.prefix('defer', {
    before: size(before) - size(after),
    after: estimateTokens(after.sections.at(-1)?.text ?? ''),
  })
}

function shape(host: Deferring, agent: Agent, assembly: PromptAssembly): PromptAssembly {
  const { conversations } = host
  const callable = host.ctx.tools.schemas(agent)
  const names = namesOf(callable)
  const offered = new Set(modeOf(assembly.tools) === 'code' ? names : namesOf(assembly.tools))
  const prompt = assembly.sections
    .filter(({ name }) => !isGuidance(name) && name !== SDK_SECTION)
    .map((section) => rendered(section, assembly))
    .join('\n')
  const layout = layoutFor(
    host,
    agent,
    assembly,
    callable.filter(({ name }) => offered.has(name)),
    prompt,
  )
  if (!layout) {
    conversations.delete(agent)
    return assembly
  }

  const { previous, declared } = layout
  const guidance = deferredGuidance(assembly, layout, names)
  const sections = assembly.sections
    .filter((section) => !guidance.has(section))
    .map((section) =>
      section.name === SDK_SECTION && section.text
        ? { ...section, text: sdkFor(host, agent, layout, section.text) }
        : section,
    )
  const listing = previous ? listingSectionIn(previous.system) : listingSection(layout.listing)
  const shaped = {
    ...assembly,
    // A declaration with no tool behind it is another plugin's affair.
    tools: previous
      ? structuredClone(previous.tools)
      : assembly.tools.filter(({ name }) => declared.has(name) || !names.includes(name)),
    sections: [...sections, { name: LISTING_SECTION, text: listing }],
  }

  conversations.set(agent, {
    ...layout,
    prompt,
    guidance: new Map(
      [...guidance].flatMap(([section, tools]) => tools.map((name) => [name, rendered(section, assembly)])),
    ),
    withheld: new Set([...PAIR, ...names.filter((name) => !offered.has(name))]),
    atStart: conversations.get(agent)?.atStart ?? new Set(names),
  })
  if (declared.has('tool_search')) recordSaving(host, agent, assembly, shaped)
  return shaped
}

/** With every tool declared, `tool_search` and `tool_call` would only make the request longer than stock's. */
function withoutPair({ ownTools }: Deferring, agent: Agent, assembly: PromptAssembly): PromptAssembly {
  const pair = PAIR.filter((name) => ownTools.has(agent, name))
  if (Array.isArray(assembly.tools))
    return { ...assembly, tools: assembly.tools.filter(({ name }) => !pair.includes(name)) }
  ownTools.withhold(agent, pair)
  return assembly
}

export function shapeRequests(host: Deferring): void {
  // Outermost, so that what other plugins add is seen once and not added again to a list read from the last request.
  host.ctx.on(
    'system-prompt/assemble',
    async (_assembly, { agent }, next) => {
      const assembly = await next()
      // An inner listener may have had the whole prompt assembled afresh.
      if (!agent || assembly.sections.some(({ name }) => name === LISTING_SECTION)) return assembly
      try {
        return shape(host, agent, assembly)
      } catch (error) {
        host.runtime.warn('tools cannot be deferred, so all are declared', error)
        host.conversations.delete(agent)
        return withoutPair(host, agent, assembly)
      }
    },
    { prepend: true },
  )
}
