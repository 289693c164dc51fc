// Pi writes a tree of entries. A fork copies them with their ids and times.
import { basename } from 'node:path'
import type { Format, Json, Offered, Thread } from '../transcript.js'
import { callOf, listOf, offered, PendingCalls, stringOr, textOf, timeOf, usageFromParts } from './fields.js'

const EXIT_LINE = /\n*Command exited with code (\d+)$/

export const pi: Format = {
  host: 'pi',

  claims: ({ type, timestamp, message }) =>
    typeof timestamp === 'string' && (type === 'session' || (type === 'message' && typeof message?.role === 'string')),

  read(open, path) {
    const thread: Thread = { conversation: basename(path, '.jsonl') }
    const emit = open(thread)
    const calls = new PendingCalls()
    let tools: Offered[] = []

    function request(entry: Json, { usage, model }: Json, aside: boolean): void {
      const counts = usage && usageFromParts(usage.input, usage.cacheRead, usage.cacheWrite, usage.output)
      // An id has only 32 bits, and the first format had none.
      const key = `${entry.id} ${entry.timestamp}`
      emit({ type: 'request', key, at: timeOf(entry.timestamp), model: stringOr(model, ''), usage: counts, aside })
    }

    function readReply(content: unknown): void {
      emit({ type: 'message', role: 'assistant', text: textOf(content) })
      for (const block of listOf(content)) {
        if (block.type === 'thinking') emit({ type: 'message', role: 'thinking', text: textOf(block.thinking) })
        if (block.type !== 'toolCall') continue
        const call = callOf(block.name, block.arguments)
        calls.add(block.id, call)
        emit({ type: 'use', tool: call.tool })
      }
    }

    function readResult({ toolCallId, content, isError }: Json): void {
      const [call, text] = [calls.take(toolCallId), textOf(content)]
      const code = isError ? EXIT_LINE.exec(text.slice(-100))?.[1] : 0
      const exitCode = call.command === undefined || code === undefined ? undefined : Number(code)
      emit({ type: 'result', ...call, text, exitCode, error: isError === true })
    }

    function readTools({ toolsAdded, toolsRemoved }: Json): void {
      const gone = [...listOf(toolsAdded), ...listOf(toolsRemoved)].map(({ name }) => name)
      tools = [...tools.filter(({ name }) => !gone.includes(name)), ...offered(toolsAdded)]
      emit({ type: 'tools', tools })
    }

    return (entry) => {
      const { type, message } = entry
      if (type === 'session') {
        thread.conversation = stringOr(entry.id, thread.conversation)
        thread.project = stringOr(entry.cwd, undefined)
      } else if (type !== 'message') {
        if (entry.usage) request(entry, entry, true)
        if (type === 'compaction') emit({ type: 'compaction' })
        emit({ type: 'message', role: 'system', text: textOf(entry.summary ?? entry.content) })
      } else if (message.role === 'assistant') {
        request(entry, message, false)
        readReply(message.content)
      } else if (message.role === 'toolResult') {
        if (message.usage) request(entry, message, true)
        readResult(message)
      } else if (message.role === 'system') readTools(message)
      else emit({ type: 'message', role: 'user', text: textOf(message.content ?? message.output) })
    }
  },
}
