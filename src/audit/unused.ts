// The tools and MCP servers that a project's requests carried, and that none of its conversations called.
import { serverOf } from './kinds.js'
import type { ProjectTools, ToolSpend } from './pricing/spend.js'

/** The file and shell tools, what they need beside them, and the doors to deferred tools and to Winnow. */
const CORE =
  /^(read|write|edit|multiedit|notebookedit|glob|grep|find|ls|bash|powershell|pwsh|bashoutput|killshell|taskoutput|taskstop|monitor|exec|exec_command|write_stdin|wait|shell|apply_patch|view_image|read_image|job_\w+|tool_?search|tool_call|recall|rule_pin|state_write|mcp__winnow__.*)$/i

/** Hosts write a server's name with `_` for characters that a tool's name cannot have. */
export const serverKey = (server: string): string => server.replace(/\W/g, '_')

export interface Unused {
  kind: 'tool' | 'server'
  name: string
  /** In each request, estimated. */
  tokens: number
  bytes: number
  requests: number
  cost: number
  /** Whether the project's latest conversation still had it. */
  current: boolean
}

/** `tools` as one project's. */
export function merged(tools: ProjectTools[]): Pick<ProjectTools, 'offered' | 'used'> {
  const [offered, used] = [new Map<string, ToolSpend>(), new Map<string, number>()]
  for (const project of tools) {
    for (const [name, calls] of project.used) used.set(name, (used.get(name) ?? 0) + calls)
    for (const [name, tool] of project.offered) {
      const other = offered.get(name)
      const sums = other && { requests: tool.requests + other.requests, cost: tool.cost + other.cost }
      offered.set(name, { ...(other && other.lastSent > tool.lastSent ? other : tool), ...sums })
    }
  }
  return { offered, used }
}

export function serversUsed(used: ProjectTools['used']): Set<string> {
  return new Set([...used.keys()].flatMap((tool) => serverOf(tool) ?? []).map(serverKey))
}

export function unusedIn({ offered, used }: Pick<ProjectTools, 'offered' | 'used'>): Unused[] {
  const usedServers = serversUsed(used)
  const latest = Math.max(0, ...[...offered.values()].map(({ lastSent }) => lastSent))
  const found = new Map<string, Unused>()

  function add(kind: Unused['kind'], name: string, tool: ToolSpend): void {
    const sum = found.get(`${kind} ${name}`) ?? {
      kind,
      name,
      tokens: 0,
      bytes: 0,
      requests: 0,
      cost: 0,
      current: false,
    }
    found.set(`${kind} ${name}`, sum)
    sum.tokens += tool.tokens
    sum.bytes += tool.bytes
    sum.requests = Math.max(sum.requests, tool.requests)
    sum.cost += tool.cost
    sum.current ||= tool.lastSent === latest
  }

  for (const tool of offered.values()) {
    if (used.has(tool.name) || CORE.test(tool.name)) continue
    const server = serverOf(tool.name)
    if (server === undefined) add('tool', tool.name, tool)
    else if (!usedServers.has(serverKey(server))) add('server', server, tool)
  }
  return [...found.values()].sort((a, b) => b.cost - a.cost)
}
