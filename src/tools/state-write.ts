import { counted } from '../base/text.js'
import type { Runtime } from '../conversation/runtime.js'
import { writeState } from '../memory/index.js'
import { type PinStoreOf, pinTool } from './pin-tool.js'
import type { Tool } from './tool.js'

function asObject(value: unknown): Record<string, unknown> | undefined {
  if (typeof value !== 'string') {
    return typeof value === 'object' && value && !Array.isArray(value) ? (value as Record<string, unknown>) : undefined
  }
  try {
    return value.trimStart().startsWith('{') ? JSON.parse(value) : undefined
  } catch {
    return undefined // The caller says what it expected.
  }
}

/** Models also send the object as a JSON string, or put some or all of its keys at the top level. */
function changesOf({ state, ...loose }: Record<string, unknown>): Record<string, unknown> {
  const nested = state === undefined ? {} : asObject(state)
  const changes = { ...loose, ...nested }
  if (nested && Object.keys(changes).length > 0) return changes
  throw new Error('Give the keys to change: {"state": {"goal": "text", "todo": ["a", "b"], "old": null}}.')
}

export function stateWriteTool(runtime: Runtime, storeOf: PinStoreOf): Tool {
  return pinTool(runtime, storeOf, {
    name: 'state_write',
    description: 'Save task notes (goal, findings, next steps) that survive compaction. Other keys are kept.',
    inputSchema: {
      type: 'object',
      properties: {
        state: {
          type: 'object',
          description: 'Key to string or string list; null deletes',
          additionalProperties: true,
        },
      },
      required: ['state'],
    },
    apply(args, store) {
      const state = writeState(store.state(), changesOf(args))
      store.saveState(state)
      return { text: `Saved. The state has ${counted(state.length, 'key')}.` }
    },
  })
}
