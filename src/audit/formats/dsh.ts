// DeepSeek Harness writes an event log. A fork starts with a copy of its parent's events.
import { basename, dirname } from 'node:path'
import type { Format, Json, Thread } from '../transcript.js'
import { callOf, listOf, offered, PendingCalls, stringOr, textOf, timeOf, usageFromParts } from './fields.js'

const EXIT_LINE = /\[exit code: (\d+)\]\s*$/

export const dsh: Format = {
  host: 'dsh',

  claims: ({ type, createdAt, seq }) =>
    type === 'session' ? typeof createdAt === 'number' : typeof seq === 'number' && /^\w+\/[\w-]+$/.test(type),

  read(open, path) {
    const thread: Thread = { conversation: basename(dirname(path)) }
    const emit = open(thread)
    const calls = new PendingCalls()
    let seed: { length: number; parent: string } | undefined

    function readHeader({ id, cwd, origin, parentSession, seedLength }: Json): void {
      thread.subagent = origin === 'subagent'
      thread.conversation = stringOr(thread.subagent ? parentSession : id, thread.conversation)
      thread.project = stringOr(cwd, undefined)
      if (typeof parentSession === 'string') seed = { length: seedLength, parent: parentSession }
    }

    function request({ seq, time, data }: Json, model: unknown, aside: boolean): void {
      const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = data.usage ?? {}
      emit({
        type: 'request',
        key: String(data.message?.id ?? data.compactionId ?? `${seq} ${time}`),
        at: timeOf(time),
        model: stringOr(model, ''),
        usage: usageFromParts(inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens),
        aside,
        conversation: seed && seq < seed.length ? seed.parent : undefined,
      })
    }

    function readReply(blocks: Json[]): void {
      for (const { type, text, id, name, arguments: args } of blocks) {
        if (type === 'tool-call') {
          const call = callOf(name, args)
          calls.add(id, call)
          emit({ type: 'use', tool: call.tool })
        } else emit({ type: 'message', role: type === 'reasoning' ? 'thinking' : 'assistant', text: textOf(text) })
      }
    }

    function readResult({ toolCallId, content, isError }: Json): void {
      const [call, text] = [calls.take(toolCallId), textOf(content)]
      const exitCode = call.command === undefined ? undefined : Number(EXIT_LINE.exec(text.slice(-100))?.[1] ?? 0)
      emit({ type: 'result', ...call, text, exitCode, error: isError === true })
    }

    return (event) => {
      const { type, data } = event
      // A replacement rewrites an earlier event. Only a compaction's summary, which is a user message, is new text.
      if (event.surfaceOp?.op === 'replace' && type !== 'user/message') return
      if (type === 'session') readHeader(event)
      else if (type === 'assistant/message') {
        request(event, data.message.source?.model, false)
        readReply(listOf(data.message.content))
      } else if (type === 'tool/result')
        readResult(data.message.role === 'tool' ? data.message : data.message.content[0])
      else if (type === 'user/message') {
        emit({ type: 'message', role: data.source?.kind === 'user' ? 'user' : 'system', text: textOf(data.content) })
      } else if (type === 'request/header') emit({ type: 'tools', tools: offered(data.header.tools) })
      else if (type === 'compaction/summary') {
        request(event, data.model, true)
        emit({ type: 'compaction' })
      } else if (type.startsWith('tool/') && typeof data?.name === 'string') emit({ type: 'use', tool: data.name })
    }
  },
}
