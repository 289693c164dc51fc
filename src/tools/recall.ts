import type { Runtime } from '../conversation/runtime.js'
import { textArgument } from './files/arguments.js'
import { recallPage } from './recall/page.js'
import type { Tool } from './tool.js'

/** Models also send a list. Two numbers are taken for a range, which covers both readings. */
function linesArgument(args: Record<string, unknown>): string | undefined {
  const { lines } = args
  if (!Array.isArray(lines)) return textArgument(args, 'lines')
  return lines.join(lines.length === 2 && lines.every(Number.isInteger) ? '-' : ',') || undefined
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
    async run(args, call) {
      const conversation = runtime.conversation(call.conversation)
      const id = (textArgument(args, 'id') ?? '').replace(/^\s*recall\s+/, '')
      const filter = { lines: linesArgument(args), grep: textArgument(args, 'grep') }
      const text = await recallPage(await conversation.original(id), filter)
      conversation.count.recalled(id, text)
      return { text }
    },
  }
}
