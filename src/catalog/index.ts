export { createToolIndex, type ToolIndex, type ToolMatch, type ToolSearchOptions } from './tool-index.js'
export type { CatalogTool } from './types.js'
