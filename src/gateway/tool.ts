import type { CallToolResult, Progress, ToolAnnotations } from '@modelcontextprotocol/server'
import type { Tool, ToolCall } from '../tools/tool.js'
import { rounded } from './numbers.js'

export interface McpCall extends ToolCall {
  /** Set if the client asked for progress. */
  onProgress?: (progress: Progress) => void
}

export interface McpTool extends Omit<Tool, 'run'> {
  annotations: ToolAnnotations
  /** `args` may hold marked numbers (see `numbers.ts`). A rejection reaches the model as a result with `isError`. */
  run(args: Record<string, unknown>, call: McpCall): Promise<CallToolResult>
}

export function textResult(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] }
}

export function readOnly(tool: Tool): McpTool {
  return {
    ...tool,
    annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    run: async (args, call) => textResult((await tool.run(rounded(args), call)).text),
  }
}
