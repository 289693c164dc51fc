import { countArgument, patternArgument } from './files/arguments.js'
import { MAX_SHOWN, present } from './files/output.js'
import { HINT_WORDING, type SearchToolDefinition, type SearchToolOptions, searchTool } from './files/search-tool.js'
import type { WorkspaceSource } from './files/source.js'
import { listingHints } from './search-hints.js'
import type { Tool } from './tool.js'

const DEFAULT_LIMIT = 1000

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
    const query = { pattern: patternArgument(args), path, hidden: true, limit: Math.min(limit, MAX_SHOWN), signal }
    const { paths, ...result } = await workspace.find(query)
    const wording = { noun: 'results', limitKey: 'resultLimitReached', advice: ', or refine pattern' }
    const empty = 'No files found matching pattern'
    const output = present({ lines: paths.map(shown), empty, limit, total: result.total, wording })
    return { ...output, hints: listingHints(result, HINT_WORDING) }
  },
}

/** Pi's `find`: its parameters, text, limits and notices. */
export function findTool(source: WorkspaceSource, options: SearchToolOptions = {}): Tool {
  return searchTool(FIND, source, options)
}
