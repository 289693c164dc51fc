import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { textOf, toolResultsOf } from '../compat.js'

/** What the host leaves where it has cut a result, at once or later under pressure. */
const CUT_BY_HOST = /^\[\.\.\. tool result .*pruned|Full formatted result stored at: /m

function isSameCall(block: ContentBlock, exec: ToolExecution): boolean {
  if (block.type !== 'tool-call' || block.name !== exec.name) return false
  const now = Object(exec.arguments)
  try {
    const then = JSON.parse(block.arguments)
    return then.command === now.command && then.workdir === now.workdir && !then.run_in_background
  } catch {
    return false // The model sent arguments that are not JSON, so nothing ran.
  }
}

/**
 * The results of earlier calls like `exec`, read from the history that the next request will carry. Nothing is
 * remembered beside that history, so compaction, resume and forks need no care.
 */
export function earlierResults(session: Session, exec: ToolExecution): string[] {
  const calls = new Set<string>()
  let results: string[] = []
  for (const message of session.deriveMessages()) {
    for (const block of message.content) {
      // Some providers use a call's id again in a later message.
      if (block.type === 'tool-call') calls[isSameCall(block, exec) ? 'add' : 'delete'](block.id)
    }
    for (const { content } of toolResultsOf(message).filter(({ callId }) => calls.has(callId))) {
      const text = textOf(content)
      results = CUT_BY_HOST.test(text) ? [] : [...results, text]
    }
  }
  return results
}
