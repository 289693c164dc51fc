// Which tools a conversation declares. Its first request settles that, and the host logs every request, so nothing is
// stored: a later step, a resumed conversation and a fork all read the layout back from the last request.
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import { planDeferral } from '../../../catalog/index.js'
import { lastRequest, usesCodeMode } from '../compat.js'
import type { DshHost } from '../host.js'
import { PAIR, RUN_CODE, rulesFor, toCatalogTool } from './rules.js'
import { canRenderSdk, namesInSdk, sdkIn } from './sdk.js'

/** How tools reach the model: as declarations, through `run_code` alone, or both ways. */
export type Mode = 'native' | 'code' | 'both'

export interface Layout {
  mode: Mode
  /** In the tool list or in Code Mode's SDK. */
  declared: ReadonlySet<string>
  /** The deferred names that the system prompt lists. */
  listing: string
  /** The request that this was read from. */
  previous?: { tools: ToolSchema[]; system: string }
}

const LISTING = /(?<=^|\n)<deferred_tools>\n[^\n]*\n(.*?)\n<\/deferred_tools>/s

export function listingSection(listing: string): string {
  const introduction = 'More tools exist, listed by prefix. Get their schemas from tool_search before you call them.'
  return listing && `<deferred_tools>\n${introduction}\n${listing}\n</deferred_tools>`
}

/** The listing's section in a rendered prompt, word for word: another version of Winnow may have written it. */
export function listingSectionIn(system: string): string {
  return LISTING.exec(system)?.[0] ?? ''
}

export function modeOf(tools: readonly ToolSchema[]): Mode {
  if (!usesCodeMode(tools.map(({ name }) => name))) return 'native'
  return tools.length === 1 ? 'code' : 'both'
}

export function previousLayout(agent: Agent): Layout | undefined {
  const previous = lastRequest(agent.session)
  if (!previous) return undefined
  const mode = modeOf(previous.tools)
  const inSdk = mode === 'code' ? namesInSdk(sdkIn(previous.system) ?? '') : []
  const declared = new Set([...previous.tools.map(({ name }) => name), ...inSdk])
  return { mode, declared, listing: LISTING.exec(previous.system)?.[1] ?? '', previous }
}

/** Whether a conversation that starts now should get the pair. An agent that may not call both gets neither. */
export function isWorthDeferring({ ctx, runtime, ownTools }: DshHost, agent: Agent): boolean {
  if (!runtime.enabled('defer') || !PAIR.every((name) => ownTools.has(agent, name))) return false
  if (ctx.tools.get(RUN_CODE, agent) && !canRenderSdk()) {
    runtime.warn('defer is off in Code Mode, because it cannot work with this version of DSH')
    return false
  }
  return planDeferral(ctx.tools.schemas(agent).map(toCatalogTool), runtime.settings().defer, rulesFor('')) !== undefined
}

/** The layout for a conversation that has the pair and has made no request yet. */
export function newLayout({ runtime }: DshHost, mode: Mode, tools: readonly ToolSchema[], prompt: string): Layout {
  // Whether it is worth it was decided when the pair was handed out.
  const settings = { ...runtime.settings().defer, minSavedTokens: 0 }
  const plan = planDeferral(tools.map(toCatalogTool), settings, rulesFor(prompt))
  const declared = new Set((plan?.declared ?? tools).map(({ name }) => name))
  if (mode === 'code') declared.delete('tool_call') // A program calls any tool by its name.
  if (mode !== 'native') declared.add(RUN_CODE)
  return { mode, declared, listing: plan?.listing ?? '' }
}
