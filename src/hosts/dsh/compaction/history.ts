// DSH's messages as the host-neutral history that eviction works on.
import type { ContentBlock, Message } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import type { HistoryEntry } from '../../../memory/index.js'
import { eventAt, isFromUser, toolResultsOf } from '../compat.js'
import { isCheckpoint } from './first-message.js'

function plainText(content: readonly ContentBlock[]): string {
  return content.map((block) => (block.type === 'text' ? block.text : `[${block.type}, not stored]`)).join('')
}

/** The host trims long results before it compacts. Its log still has them whole, under the same message id. */
function untrimmedResults(session: Session): Map<string, Message> {
  const originals = new Map<string, Message>()
  for (const seq of session.surface.nodes) {
    let event = eventAt(session, seq)
    while (event?.type === 'tool/result' && event.surfaceOp !== 'append') {
      event = eventAt(session, event.sourceEventSeqs?.[0] ?? -1)
    }
    if (event?.type === 'tool/result' && event.seq !== seq) originals.set(event.data.message.id, event.data.message)
  }
  return originals
}

function assistantEntry(block: ContentBlock): HistoryEntry {
  if (block.type === 'tool-call') return { kind: 'call', tool: block.name, arguments: block.arguments }
  return block.type === 'reasoning'
    ? { kind: 'reasoning', text: block.text }
    : { kind: 'assistant', text: plainText([block]) }
}

export function historyOf(session: Session, messages: readonly Message[]): HistoryEntry[] {
  const untrimmed = untrimmedResults(session)
  const calls = new Map<string, { tool: string; arguments: string }>()

  return messages.flatMap((message): HistoryEntry[] => {
    const { content } = message
    if (message.role === 'assistant') {
      for (const block of content) {
        if (block.type === 'tool-call') calls.set(block.id, { tool: block.name, arguments: block.arguments })
      }
      return content.map(assistantEntry)
    }
    // The first and the last block are the host's frame.
    if (isCheckpoint(message))
      return [{ kind: 'checkpoint', blocks: content.slice(1, -1).map((block) => plainText([block])) }]
    const results = toolResultsOf(untrimmed.get(message.id) ?? message)
    if (results.length === 0) return [{ kind: isFromUser(message) ? 'user' : 'context', text: plainText(content) }]
    return results.map((result) => {
      const call = calls.get(result.callId) ?? { tool: 'unknown', arguments: '{}' }
      return { kind: 'result', ...call, text: plainText(result.content) }
    })
  })
}
