import { contentId } from '../../src/base/content-id.js'
import { cutFirstMessage, evictHistory, type HistoryEntry } from '../../src/memory/index.js'
import type { RecallStore } from '../../src/store/recall.js'
import type { LimitCase } from '../limits.js'

/** Keeps nothing, so that the disk is no part of the figure. */
const store = { put: async (text: string) => contentId(text) } as RecallStore

function turn(n: number): HistoryEntry[] {
  const call = { tool: 'read', arguments: JSON.stringify({ file_path: `src/file${n}.ts` }) }
  return [
    { kind: 'user', text: `Look at file ${n}.` },
    { kind: 'call', ...call },
    { kind: 'result', ...call, text: `export const limit = ${n}\n`.repeat(200) },
  ]
}

export default [
  {
    name: 'A history that is evicted',
    unit: 'turns',
    usual: 500,
    prepare(size) {
      const history = Array.from({ length: size }, (_, n) => turn(n)).flat()
      return () => evictHistory(store, { history, conversation: 'bench', maxTokens: 50_000, maxCharacters: Infinity })
    },
  },
  {
    name: 'A first message that is cut to fit',
    unit: 'lines',
    usual: 50_000,
    prepare(size) {
      const text = 'INFO served /api/orders in 12 ms\n'.repeat(size)
      return () => cutFirstMessage(text, 50_000, undefined)
    },
  },
] satisfies LimitCase[]
