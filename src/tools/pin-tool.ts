import type { Runtime } from '../conversation/runtime.js'
import type { PinStore } from '../memory/index.js'
import type { Tool, ToolCall, ToolResult } from './tool.js'

/** Finds the rules and state of the conversation that made a call. */
export type PinStoreOf = (call: ToolCall) => PinStore

export interface PinToolSpec extends Omit<Tool, 'run'> {
  /** Synchronous, so that calls made side by side cannot lose each other's writes. */
  apply(args: Record<string, unknown>, store: PinStore): ToolResult
}

/** What `rule_pin` and `state_write` share: the switch, the store and the ledger. */
export function pinTool(runtime: Runtime, storeOf: PinStoreOf, { apply, ...schema }: PinToolSpec): Tool {
  return {
    ...schema,
    async run(args, call) {
      if (!runtime.enabled('pins')) throw new Error('The user has switched pins off. Go on without this tool.')
      const result = apply(args, storeOf(call))
      runtime.conversation(call.conversation).count.call('pins', schema.name, result.text)
      return result
    },
  }
}
