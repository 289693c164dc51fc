// The client sees one tool, `tool_call`, so its own rules cannot tell the tools behind it apart. These lists can.
import { matchesWildcard } from '../base/wildcard.js'
import { isRecord } from '../catalog/index.js'

/** One source's say. A tool must pass every source. */
export interface Access {
  /** If set, only these. */
  allow?: string[] | undefined
  deny: string[]
}

export interface ToolAddress {
  /** The server's name as the file spells it, and as it appears in tool names. */
  server: { name: string; id: string }
  ownName: string
}

const SEPARATORS = ['__', '/', '.', ':']
/** Besides Winnow's own, the keys of Gemini CLI, Codex, Copilot and Cline, without case and separators. */
const ALLOW_KEY = /^(allow(list)?|(allow|allowed|include|enabled)?tools)$/
const DENY_KEY = /^(deny(list)?|(deny|denied|disallowed|exclude|disabled|blocked)tools)$/
const NEARLY_A_LIST =
  /^(deny|denied|disallow|block|blacklist|whitelist)|^(allow|exclude|include)e?d?$|^(?!auto|always|core|direct).+tools?$/

const plainKey = (key: string): string => key.toLowerCase().replace(/[-_]/g, '')

export function isListKey(key: string): boolean {
  return ALLOW_KEY.test(plainKey(key)) || DENY_KEY.test(plainKey(key))
}

/** The lists in an object of the servers file. Throws for one that is malformed, or whose key seems misspelt. */
export function accessIn(object: Record<string, unknown>): Access[] {
  return Object.entries(object).flatMap(([key, value]): Access[] => {
    // In some clients' settings, `tools` is a section about their own.
    if (value === null || (key === 'tools' && isRecord(value))) return []
    if (!isListKey(key)) {
      if (typeof value === 'boolean' || !NEARLY_A_LIST.test(plainKey(key))) return []
      throw new Error(`"${key}" is not known. If it lists tools, call it "allowTools" or "denyTools"`)
    }
    if (!Array.isArray(value) || !value.every((item) => typeof item === 'string' && item.trim()))
      throw new Error(`"${key}" must be a list of tool names, such as ["delete_*"]`)
    return [DENY_KEY.test(plainKey(key)) ? { deny: value } : { allow: value, deny: [] }]
  })
}

function spellings({ server, ownName }: ToolAddress, separators: string[]): string[] {
  const servers = [server.id, server.name]
  return [ownName, ...separators.flatMap((separator) => servers.map((name) => name + separator + ownName))]
}

const bare = (pattern: string): string => pattern.trim().replace(/^mcp__/, '')

/** Reads a pattern narrowly: `read*` allows `read_file`, and not all of a server called `readwise`. */
function allows(pattern: string, tool: ToolAddress): boolean {
  if (pattern === tool.server.id || pattern === tool.server.name) return true
  const separators = SEPARATORS.filter((separator) => pattern.includes(separator))
  return spellings(tool, separators).some((name) => matchesWildcard(pattern, name))
}

/** Reads a pattern widely: in any case, and against the server's name too. */
function denies(pattern: string, tool: ToolAddress): boolean {
  const names = [tool.server.id, tool.server.name, ...spellings(tool, SEPARATORS)]
  return names.some((name) => matchesWildcard(pattern.toLowerCase(), name.toLowerCase()))
}

export function isPermitted(tool: ToolAddress, sources: readonly Access[]): boolean {
  return sources.every(
    ({ allow, deny }) =>
      (allow?.some((pattern) => allows(bare(pattern), tool)) ?? true) &&
      !deny.some((pattern) => denies(bare(pattern), tool)),
  )
}
