// Cursor's part, played against the built hook. It gives a hook the results of MCP tools only.
import { connect } from '../../support/mcp/client.js'
import { because, hooksOf, recallByTool } from './common.js'
import { shownFor } from './mcp.js'
import { TOOLS } from './shell-server.mjs'

export { failure } from './mcp.js'
export const exceptions = {
  ...because("No event says anything of Cursor's limits, context or tools.", 'cap', 'repeat', 'noRecall'),
  ...because('The hook adds no message and no tool.', 'pins', 'pinsAfterCompaction', 'tools', 'toolsAfterResume'),
}

export async function start(options) {
  const { cwd, home } = options
  const { send } = await hooksOf('cursor', options)
  async function call(tool, tool_input) {
    const result = TOOLS[tool](tool_input, cwd)
    const event = { hook_event_name: 'postToolUse', conversation_id: 's1', tool_name: `MCP:${tool}`, tool_input }
    const answer = await send({ ...event, tool_output: JSON.stringify(result) })
    return shownFor(answer?.updated_mcp_tool_output ?? result)
  }
  return {
    run: (command) => call('run', { command }),
    read: (path) => call('read_file', { path }),
    async recall(result) {
      const mcp = await connect([], { cwd, env: { WINNOW_HOME: home } })
      return recallByTool(result, (args) => mcp.text('recall', args)).finally(() => mcp.client.close())
    },
    end() {},
  }
}
