import { pruneSchema } from './schema.js'
import type { CatalogTool } from './types.js'

/** Everything that a declaration would have told the model. */
export function describeTool(tool: CatalogTool): string {
  const lines = [
    `## ${tool.name}`,
    tool.description?.trim(),
    `Arguments: ${JSON.stringify(pruneSchema(tool.inputSchema))}`,
  ]
  return lines.filter(Boolean).join('\n')
}
