export type SearchErrorCode =
  'INVALID_PATTERN' | 'PATH_NOT_FOUND' | 'OUTSIDE_ROOT' | 'ABORTED' | 'LIMIT_EXCEEDED' | 'UNAVAILABLE'

/** A search that gave no answer. It never means "no matches". */
export class SearchError extends Error {
  override name = 'SearchError'
  constructor(
    readonly code: SearchErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}
