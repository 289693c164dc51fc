import * as stock from '@deepseek-ai/dsh-tool-fs-search'
import type { ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { SearchError } from '../../../search/errors.js'
import { withoutLiteralAdvice } from '../../../tools/pattern-error.js'

function inHostTerms(tool: string, error: unknown): stock.SearchError | undefined {
  if (error instanceof stock.SearchError) return error
  if (!(error instanceof SearchError) || error.code === 'UNAVAILABLE') return undefined
  if (error.code === 'ABORTED') {
    return new stock.SearchError(
      `${tool} was aborted before completion (tool timeout or caller cancellation)`,
      'SEARCH_ABORTED',
    )
  }
  const message = withoutLiteralAdvice(error.message)
  // The host picks its code by these words of ripgrep's, so a line break in a pattern counts as a failed search.
  return /regex parse error|error parsing glob/.test(message)
    ? new stock.SearchError(`${tool} pattern rejected by ripgrep: ${message}`, 'SEARCH_INVALID_PATTERN')
    : new stock.SearchError(`${tool} search failed (exit 2): ${message}`, 'SEARCH_FAILED')
}

/** The result that the host's own tool gives for this error, or undefined if the fault is Winnow's. */
export function failureFor(tool: string, error: unknown): ToolExecutionResult | undefined {
  const failure = inHostTerms(tool, error)
  if (!failure) return undefined
  const { message, name, code } = failure
  return {
    isError: true,
    error: { message, info: { name, code } },
    content: [{ type: 'text', text: `Error: ${message}` }],
  }
}
