export { SearchError, type SearchErrorCode } from './search/errors.js'
