import { countArgument, patternArgument } from './files/arguments.js'
import { MAX_SHOWN, needsMap, present } from './files/output.js'
import { HINT_WORDING, type SearchToolDefinition, type SearchToolOptions, searchTool } from './files/search-tool.js'
import { pathMap } from './map/render.js'
import { listingHints } from './search-hints.js'
import type { Tool, WorkspaceSource } from './tool.js'

const DEFAULT_LIMIT = 1000
/** A map is made from every path. With more than this many, the first page is shown instead. */
const MAX_MAPPED = 500_000
const MAX_PATHS_IN_MAP = 200

const FIND: SearchToolDefinition = {
  name: 'find',
  feature: 'find',
  description: `Search for files by glob pattern. Returns matching file paths relative to the search directory. Respects .gitignore. Output is truncated to ${DEFAULT_LIMIT} results or 50KB (whichever is hit first).`,
  inputSchema: {
    type: 'object',
    required: ['pattern'],
    properties: {
      pattern: {
        type: 'string',
        description:
          "Glob pattern relative to the search directory, e.g. 'src/**/*.ts'. Without '/', e.g. '*.ts', it matches file names at any depth",
      },
      path: { type: 'string', description: 'Directory to search in (default: current directory)' },
      limit: { type: 'number', description: `Maximum number of results (default: ${DEFAULT_LIMIT})` },
    },
  },
  async search(args, { workspace, path, signal, shown }) {
    const limit = countArgument(args, 'limit', DEFAULT_LIMIT, 1)
    const fetched = limit <= DEFAULT_LIMIT ? MAX_MAPPED : Math.min(limit, MAX_SHOWN)
    const query = { pattern: patternArgument(args), path, hidden: true, limit: fetched, signal }
    const { paths, ...result } = await workspace.find(query)
    const { total } = result
    const wording = { noun: 'results', limitKey: 'resultLimitReached', advice: ', or refine pattern' }
    const empty = 'No files found matching pattern'
    const output = present({ lines: paths.slice(0, limit).map(shown), empty, limit, total, wording })
    const hints = listingHints(result, HINT_WORDING)
    if (!needsMap(total, limit, DEFAULT_LIMIT) || total > paths.length) return { ...output, hints }

    const map = pathMap(paths.map(shown), Math.min(limit, MAX_PATHS_IN_MAP))
    const advice = `[Narrow with path or pattern, or use limit=${Math.min(total, 2 * DEFAULT_LIMIT)} to list results in path order.]`
    return { text: `${map.text}\n\n${advice}`, details: { resultLimitReached: limit }, hints, page: output.text }
  },
}

/** Pi's `find`: its parameters, text, limits and notices. */
export function findTool(source: WorkspaceSource, options: SearchToolOptions = {}): Tool {
  return searchTool(FIND, source, options)
}
