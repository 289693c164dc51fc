export {
  type CatalogTool,
  createToolIndex,
  type ToolIndex,
  type ToolMatch,
  type ToolSearchOptions,
} from './catalog/index.js'
export type { Condensed, CondenseInput } from './condense/index.js'
export { condense } from './condense/index.js'
export { apply, name } from './hosts/dsh/plugin.js'
export { SearchError, type SearchErrorCode } from './search/errors.js'
export { type OpenOptions, openWorkspace } from './search/index.js'
export type * from './search/types.js'
