// Gemini CLI appends a message again each time that it changes. Older versions write one document with all messages.

import { readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Format, Json, Request, Thread } from '../transcript.js'
import { callOf, count, listOf, stringOr, textOf, timeOf } from './fields.js'

/** A transcript has only a hash of its folder. The folder's name is kept beside `chats`. */
function projectOf(chats: string): string | undefined {
  try {
    return readFileSync(join(chats, '..', '.project_root'), 'utf8').trim()
  } catch {
    return undefined // Older versions keep none.
  }
}

export const gemini: Format = {
  host: 'gemini',

  claims: (line) => ('sessionId' in line && 'projectHash' in line) || line.type === 'gemini',

  read(open, path) {
    const folder = dirname(path)
    // A subagent's file is in `chats/PARENT_ID`.
    const subagent = basename(dirname(folder)) === 'chats'
    const project = projectOf(subagent ? dirname(folder) : folder)
    const thread: Thread = { conversation: basename(subagent ? folder : path), project, subagent }
    const emit = open(thread)
    const requests = new Map<string, Request>()
    const seen = new Set<string>()
    const isNew = (key: string): boolean => !seen.has(key) && Boolean(seen.add(key))

    function readCall({ id, name, args, result, status }: Json, message: string): void {
      const response = listOf(result)[0]?.functionResponse?.response
      if (!response || !isNew(`${message} ${id}`)) return
      const call = callOf(name, args)
      const text = textOf(response.output ?? response.error)
      const exitCode = call.command === undefined ? undefined : Number(/^Exit Code: (\d+)$/m.exec(text)?.[1] ?? 0)
      const server = /^mcp_([^_]+)_/.exec(call.tool)?.[1]
      emit({ type: 'use', tool: call.tool })
      emit({ type: 'result', ...call, server, text, exitCode, error: status === 'error' })
    }

    function readMessage({ id, type, timestamp, model, tokens, content, toolCalls }: Json): void {
      const key = String(id ?? timestamp)
      if (type === 'user' && isNew(key)) emit({ type: 'message', role: 'user', text: textOf(content) })
      if (type !== 'gemini') return
      const request = requests.get(key) ?? { type: 'request', key, at: timeOf(timestamp), model: stringOr(model, '') }
      if (isNew(key)) {
        requests.set(key, request)
        emit(request)
        emit({ type: 'message', role: 'assistant', text: textOf(content) })
      }
      if (tokens) {
        const [input, output] = [
          count(tokens.input) + count(tokens.tool),
          count(tokens.output) + count(tokens.thoughts),
        ]
        request.usage = { input, cached: Math.min(input, count(tokens.cached)), written: 0, writtenForHour: 0, output }
      }
      for (const call of listOf(toolCalls)) readCall(call, key)
    }

    return (line) => {
      if (!subagent) thread.conversation = stringOr(line.sessionId, thread.conversation)
      for (const message of listOf(line.messages ?? line.$set?.messages ?? [line])) readMessage(message)
    }
  },
}
