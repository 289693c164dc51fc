import { countArgument } from './files/arguments.js'
import { MAX_SHOWN, present } from './files/output.js'
import { type SearchToolDefinition, type SearchToolOptions, searchTool } from './files/search-tool.js'
import type { Tool, WorkspaceSource } from './tool.js'

const DEFAULT_LIMIT = 500

const LS: SearchToolDefinition = {
  name: 'ls',
  feature: 'ls',
  description: `List directory contents. Returns entries sorted alphabetically, with '/' suffix for directories. Includes dotfiles. Output is truncated to ${DEFAULT_LIMIT} entries or 50KB (whichever is hit first).`,
  inputSchema: {
    type: 'object',
    properties: {
      path: { type: 'string', description: 'Directory to list (default: current directory)' },
      limit: { type: 'number', description: `Maximum number of entries to return (default: ${DEFAULT_LIMIT})` },
    },
  },
  async search(args, { workspace, path, signal }) {
    const limit = countArgument(args, 'limit', DEFAULT_LIMIT, 1)
    const { entries, total } = await workspace.ls({ path, limit: Math.min(limit, MAX_SHOWN), signal })
    const lines = entries.map(({ name, type }) => (type === 'directory' ? `${name}/` : name))
    const wording = { noun: 'entries', limitKey: 'entryLimitReached', advice: '' }
    return present({ lines, empty: '(empty directory)', limit, total, wording })
  },
}

/** Pi's `ls`: its parameters, text, limits and notices. */
export function lsTool(source: WorkspaceSource, options: SearchToolOptions = {}): Tool {
  return searchTool(LS, source, options)
}
