import * as stock from '@deepseek-ai/dsh-tool-fs-search'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import type { Answer, SearchCall } from './answer.js'
import { glob } from './glob.js'
import { grep } from './grep.js'

type Search = (call: SearchCall) => Promise<Answer>

interface HostTool {
  parameters: string[]
  /** The keys of its value. */
  output: string[]
  parse(args: { pattern: string }): Search
}

const HOST_TOOLS: Record<string, HostTool> = {
  grep: {
    parameters: ['pattern', 'path', 'include'],
    output: ['matches'],
    parse: (args) => grep.bind(null, stock.parseGrepArgs(args)),
  },
  glob: {
    parameters: ['pattern', 'path'],
    output: ['root', 'paths'],
    parse: (args) => glob.bind(null, stock.parseGlobArgs(args)),
  },
}

export const isSearchTool = (name: string): boolean => Object.hasOwn(HOST_TOOLS, name)

const keysOf = (schema: { properties?: unknown }): string => Object.keys(Object(schema.properties)).join()

/**
 * The search that a call asks for. Undefined leaves the call to the host: the tool is another plugin's, or has changed
 * shape, or the arguments are wrong, which the host words best.
 */
export function parseRequest(tool: ToolDefinition, args: unknown): Search | undefined {
  const { parameters, output, parse } = HOST_TOOLS[tool.name]!
  if (keysOf(tool.parameters) !== parameters.join() || keysOf(tool.output.schema) !== output.join()) return undefined
  const given = Object(args)
  const valid = Object.entries(given).every(([key, value]) => parameters.includes(key) && typeof value === 'string')
  try {
    return valid ? parse(given) : undefined
  } catch {
    return undefined // The host's parser refused them, and will again.
  }
}
