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
export { type JustBashCommand, rgCommand } from './hosts/just-bash/rg.js'
export { SearchError, type SearchErrorCode } from './search/errors.js'
export { type OpenOptions, openWorkspace } from './search/index.js'
export type * from './search/listing/types.js'
export * from './search/remote/adapters/cloud.js'
export * from './search/remote/adapters/ssh.js'
export type { ExecOptions, Shell } from './search/remote/shell.js'
export type * from './search/types.js'
export type { FileSystem } from './search/virtual/file-system.js'
export type { WorkspaceSource } from './tools/files/search-tool.js'
export { createSearchTools, type ToolDefinition } from './tools/search-tools.js'
