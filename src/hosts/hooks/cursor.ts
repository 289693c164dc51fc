// Cursor lets a hook replace the result of an MCP tool, and no other. The model recalls through Winnow's own server.
import { callOf } from '../../conversation/calls.js'
import { onlyText, withText } from '../content.js'
import { asText, type Client } from './client.js'

interface CursorEvent {
  hook_event_name?: unknown
  conversation_id?: string
  tool_name?: string
  tool_input?: unknown
  /** The result as JSON text. */
  tool_output?: unknown
}

const MCP = 'MCP:'
/** The tools of Winnow's server, which has had its say already. Cursor does not tell which server a tool is from. */
const OWN_TOOLS = ['grep', 'find', 'ls', 'recall', 'tool_search', 'tool_call']

export const cursor: Client<CursorEvent> = (event) => {
  const { hook_event_name: name, tool_name: fullName = '' } = event
  const tool = fullName.slice(MCP.length)
  if (name !== 'postToolUse' || !fullName.startsWith(MCP) || OWN_TOOLS.includes(tool)) return undefined
  const response = JSON.parse(asText(event.tool_output))
  const output = onlyText(response.content)
  if (output === undefined) return undefined
  // The model may be shown the structured copy as well.
  const unsure = response.structuredContent !== undefined
  return {
    conversation: event.conversation_id,
    result: { ...callOf(`mcp__${tool}`, event.tool_input), output, exitCode: response.isError ? 1 : undefined, unsure },
    seam: () => ({}),
    replaceWith: ({ text }) => ({
      updated_mcp_tool_output: { ...response, content: withText(response.content, text) },
    }),
  }
}
