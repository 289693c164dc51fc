/** The least that Winnow needs to know about a tool. MCP's `Tool` fits as it is. */
export interface CatalogTool {
  name: string
  description?: string
  /** A JSON Schema. */
  inputSchema?: unknown
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}
