import { findTool } from './find.js'
import { grepTool } from './grep.js'
import { lsTool } from './ls.js'
import type { InputSchema, ToolCall, ToolResult, WorkspaceSource } from './tool.js'

/** A tool as plain data and one function, for any harness to mount. */
export interface ToolDefinition {
  name: string
  description: string
  inputSchema: InputSchema
  /** `args` are the model's, unchecked. A failure rejects with a message that is meant for the model. */
  execute(args?: Record<string, unknown>, call?: ToolCall): Promise<ToolResult>
}

/**
 * `grep`, `find` and `ls` over one workspace. They need nothing from the harness: Winnow keeps its own folders. With
 * `enclosing`, a grep with few hits names the function or class around each.
 */
export function createSearchTools(workspace: WorkspaceSource, { enclosing = false } = {}): ToolDefinition[] {
  return [grepTool, findTool, lsTool].map((create) => {
    const { name, description, inputSchema, run } = create(workspace, { enclosing })
    return { name, description, inputSchema, execute: (args, call) => run(args ?? {}, call ?? {}) }
  })
}
