// `tool_call` up to the point of running the real tool. The host runs it, so that its own guards and approvals apply
// and images, structured content and errors come back as they are.
import { argumentProblem, blamesArguments, type CatalogTool, isRecord, splitName } from '../catalog/index.js'
import type { Runtime } from '../conversation/runtime.js'
import type { Tool } from './tool.js'
import { type Catalog, describeAll, finderOf } from './tool-search/catalog.js'

const SUGGESTIONS = 3
const MAX_ECHOED_NAME_CHARS = 200

export const TOOL_CALL = {
  name: 'tool_call',
  description: 'Run a tool that tool_search found.',
  inputSchema: {
    type: 'object',
    properties: { name: { type: 'string' }, arguments: { type: 'object', additionalProperties: true } },
    required: ['name', 'arguments'],
  },
} satisfies Omit<Tool, 'run'>

export interface ResolvedCall<T> {
  tool: T
  arguments: Record<string, unknown>
}

/** Models also send the arguments as JSON text, or beside `name`. */
function argumentsOf({ name: _name, arguments: given, ...beside }: Record<string, unknown>): unknown {
  if (given === undefined || given === null || given === '') return beside
  if (typeof given !== 'string') return given
  try {
    return JSON.parse(given)
  } catch {
    return given // Reported as not being an object.
  }
}

/** A name may lack its prefix where that leaves no doubt. A mistyped one is never repaired: that could run another tool. */
function toolsNamed<T extends CatalogTool>(name: string, catalog: Catalog<T>): T[] {
  const tools = [...(catalog.declared ?? []), ...catalog.deferred]
  const exact = tools.find((tool) => tool.name === name)
  if (exact) return [exact]
  const wanted = name.trim()
  return tools.filter((tool) =>
    [tool.name, tool.name.replace(/^mcp__/, ''), splitName(tool.name).bare].includes(wanted),
  )
}

function withSchema<T extends CatalogTool>(problem: string, tool: T, catalog: Catalog<T>): string {
  return `${tool.name} was not run, because its arguments are wrong. ${problem}\n\n${describeAll([tool], catalog)}`
}

/** The error for a call whose arguments do not fit the real schema, which it includes. `undefined` if they fit. */
export async function checkArguments<T extends CatalogTool>(
  tool: T,
  args: unknown,
  catalog: Catalog<T>,
): Promise<string | undefined> {
  const problem = await argumentProblem(tool, args)
  return problem && withSchema(problem, tool, catalog)
}

/** The text to add to a tool's own error: its schema, if the error is about the arguments. */
export function schemaForError<T extends CatalogTool>(error: string, tool: T, catalog: Catalog<T>): string | undefined {
  const schema = describeAll([tool], catalog)
  return blamesArguments(error) && !error.includes(schema) ? schema : undefined
}

/**
 * Reads the arguments of `tool_call`, or rejects with a message for the model. `checkArguments` is a step of its own,
 * because a call by the tool's own name needs it too.
 */
export async function resolveToolCall<T extends CatalogTool>(
  runtime: Runtime,
  args: Record<string, unknown>,
  catalog: Catalog<T>,
): Promise<ResolvedCall<T>> {
  if (typeof args.name !== 'string' || !args.name.trim())
    throw new Error('name must be the name of a tool. tool_search finds them.')
  const name = args.name.slice(0, MAX_ECHOED_NAME_CHARS)
  const candidates = toolsNamed(args.name, catalog)
  const list = (tools: T[]): string => tools.map((tool) => tool.name).join(', ')
  if (candidates.length > 1) throw new Error(`"${name}" could be ${list(candidates)}. Give the full name.`)
  const [tool] = candidates
  const given = argumentsOf(args)
  if (tool && isRecord(given)) return { tool, arguments: given }
  if (tool) throw new Error(withSchema('They must be one JSON object.', tool, catalog))
  const similar = finderOf(runtime).byWords(catalog.deferred, name, SUGGESTIONS)
  const next = similar.length > 0 ? `The nearest names are ${list(similar)}.` : 'tool_search finds the tools there are.'
  throw new Error([`unknown tool "${name}".`, next, ...(catalog.gaps ?? [])].join(' '))
}
