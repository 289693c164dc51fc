export {
  type CatalogTool,
  createToolIndex,
  type ToolIndex,
  type ToolMatch,
  type ToolSearchOptions,
} from './catalog/index.js'
export { condense } from './condense/index.js'
export { apply, name } from './hosts/dsh/plugin.js'
export { SearchError, type SearchErrorCode } from './search/errors.js'
