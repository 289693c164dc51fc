import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CatalogTool } from '../../../catalog/index.js'
import type { DshHost } from '../host.js'
import { isWorthDeferring, modeOf, newLayout, previousLayout } from './layout.js'
import { PAIR, toCatalogTool } from './rules.js'

export interface ToolOverview {
  declared: CatalogTool[]
  deferred: CatalogTool[]
  /** Whether the conversation has made a request. Until then this is a forecast, which the settings can still change. */
  settled: boolean
}

/** The tools that this agent may call, by whether its requests declare them. */
export function toolOverview(host: DshHost, agent: Agent): ToolOverview {
  const previous = previousLayout(agent)
  const schemas = host.ctx.tools.schemas(agent).filter(({ name }) => previous || !host.ownTools.denies(agent, name))
  const hasPair = schemas.some(({ name }) => PAIR.includes(name))
  const layout =
    previous ?? (hasPair && isWorthDeferring(host, agent) ? newLayout(host, modeOf(schemas), schemas, '') : undefined)
  const isDeclared = (name: string): boolean => layout?.declared.has(name) ?? !PAIR.includes(name)
  const tools = schemas.map(toCatalogTool)
  return {
    declared: tools.filter(({ name }) => isDeclared(name)),
    deferred: tools.filter(({ name }) => !isDeclared(name) && !PAIR.includes(name)),
    settled: previous !== undefined,
  }
}
