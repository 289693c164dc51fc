import type { CallToolResult, Progress, ToolAnnotations } from '@modelcontextprotocol/server'
import type { Tool, ToolCall } from '../tools/tool.js'

/** The largest message that is read from a pipe, from the client or from a server. */
export const MAX_MESSAGE_BYTES = 128 << 20

export interface McpCall extends ToolCall {
  /** Set if the client asked for progress. */
  onProgress?: (progress: Progress) => void
}

export interface McpTool extends Omit<Tool, 'run'> {
  annotations: ToolAnnotations
  /** A rejection reaches the model as a result with `isError`. */
  run(args: Record<string, unknown>, call: McpCall): Promise<CallToolResult>
}

export function textResult(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] }
}

export function readOnly(tool: Tool): McpTool {
  return {
    ...tool,
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    run: async (args, call) => textResult((await tool.run(args, call)).text),
  }
}
