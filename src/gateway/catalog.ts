import type { CatalogTool } from '../catalog/index.js'
import type { Catalog } from '../tools/tool-search/catalog.js'
import { type Access, isPermitted } from './access.js'
import type { ServersFile } from './servers-file.js'
import type { Upstream } from './upstream.js'

const MAX_GUIDANCE_CHARS = 2000

export interface GatewayTool extends CatalogTool {
  upstream: Upstream
  /** The name by which its server knows it. */
  ownName: string
}

export interface GatewayCatalog extends Catalog<GatewayTool> {
  /** The tools that a list forbids. Neither search nor call is given them. */
  withheld: GatewayTool[]
}

function toolsOf(upstream: Upstream): GatewayTool[] {
  const prefix = `mcp__${upstream.entry.id}__`
  return (upstream.tools ?? []).map((tool) => ({ ...tool, name: prefix + tool.name, ownName: tool.name, upstream }))
}

function gapsOf({ entry, tools, failure }: Upstream): string[] {
  if (failure) return [`The server "${entry.name}" is unavailable: ${failure.reason}.`]
  return tools ? [] : [`The server "${entry.name}" is still starting, so its tools are missing. Search again shortly.`]
}

function clipped(text: string | undefined): string | undefined {
  return text && text.length > MAX_GUIDANCE_CHARS ? `${text.slice(0, MAX_GUIDANCE_CHARS).toWellFormed()}…` : text
}

/** What the servers offer at this moment, less what `access` or a server's own entry forbids. */
export function catalogOf(upstreams: Upstream[], broken: ServersFile['broken'], access: Access[]): GatewayCatalog {
  const deferred: GatewayTool[] = []
  const withheld: GatewayTool[] = []
  for (const tool of upstreams.flatMap(toolsOf)) {
    const { entry } = tool.upstream
    const list = isPermitted({ server: entry, ownName: tool.ownName }, [...access, ...entry.access])
      ? deferred
      : withheld
    list.push(tool)
  }
  // A server's instructions would recommend the tools that are withheld.
  const restricted = new Set(withheld.map(({ upstream }) => upstream))
  return {
    deferred,
    withheld,
    guidance: ({ upstream }) => (restricted.has(upstream) ? undefined : clipped(upstream.instructions?.trim())),
    gaps: [
      ...broken.map(({ name, reason }) => `The server "${name}" is not set up correctly: ${reason}.`),
      ...upstreams.flatMap(gapsOf),
    ],
  }
}
