import { splitName } from '../names.js'
import { type CatalogTool, isRecord } from '../types.js'

/** How much of one field is indexed. The longest real description seen has about 6,000 characters. */
const MAX_FIELD_CHARS = 20_000
const MAX_SCHEMA_DEPTH = 12

export interface ToolText {
  name: string
  server: string
  description: string
  /** Parameter names and enum values. */
  parameters: string
  parameterNotes: string
}

const NESTED = ['items', 'prefixItems', 'anyOf', 'oneOf', 'allOf', 'additionalProperties']

/** `$defs` are left out: servers repeat them in every tool, so they tell no two tools apart. */
function schemaText(schema: unknown): { names: string[]; notes: string[] } {
  const names: string[] = []
  const notes: string[] = []
  const seen = new Set<unknown>()
  function visit(node: unknown, depth: number): void {
    if (depth > MAX_SCHEMA_DEPTH || seen.has(node)) return
    seen.add(node)
    if (Array.isArray(node)) for (const item of node) visit(item, depth + 1)
    if (!isRecord(node)) return
    if (typeof node.description === 'string') notes.push(node.description)
    if (Array.isArray(node.enum)) names.push(node.enum.filter((value) => typeof value === 'string').join(' '))
    for (const [name, child] of Object.entries(isRecord(node.properties) ? node.properties : {})) {
      names.push(name)
      visit(child, depth + 1)
    }
    for (const key of NESTED) visit(node[key], depth + 1)
  }
  visit(schema, 0)
  return { names, notes }
}

export function textOfTool(tool: CatalogTool): ToolText {
  const { server, bare } = splitName(tool.name)
  const { names, notes } = schemaText(tool.inputSchema)
  return {
    name: bare,
    server,
    description: typeof tool.description === 'string' ? tool.description.slice(0, MAX_FIELD_CHARS) : '',
    parameters: names.join(' ').slice(0, MAX_FIELD_CHARS),
    parameterNotes: notes.join(' ').slice(0, MAX_FIELD_CHARS),
  }
}
