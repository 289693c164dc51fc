import { estimateTokens } from '../tokens/estimate.js'
import { recallPage } from './recall/page.js'
import type { Runtime } from './runtime.js'
import type { Tool } from './tool.js'

/** Models send `null` or an empty string for an argument that they mean to leave out, and numbers for line ranges. */
function optionalText(name: string, value: unknown): string | undefined {
  if (value === undefined || value === null || value === '') return undefined
  if (typeof value === 'string' || typeof value === 'number') return String(value)
  throw new Error(`${name} must be a string.`)
}

export function recallTool(runtime: Runtime): Tool {
  return {
    name: 'recall',
    description: 'Get back the exact original of output that [winnow] shortened.',
    inputSchema: {
      type: 'object',
      properties: {
        id: { type: 'string' },
        lines: { type: 'string', description: 'e.g. "120-180" or "5,40-"' },
        grep: { type: 'string', description: 'Regex: only matching lines' },
      },
      required: ['id'],
    },
    async run(args, { conversation }) {
      const id = optionalText('id', args.id) ?? ''
      const filter = { lines: optionalText('lines', args.lines), grep: optionalText('grep', args.grep) }
      const text = await recallPage(await runtime.recall.get(id), filter)
      runtime.ledger.record({ feature: 'recall', conversation, original: id, before: 0, after: estimateTokens(text) })
      return { text }
    },
  }
}
