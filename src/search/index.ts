export { SearchError, type SearchErrorCode } from './errors.js'
export type * from './types.js'
export { type OpenOptions, openWorkspace } from './open.js'
