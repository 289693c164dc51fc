// OpenCode keeps its conversations in SQLite. A fork copies messages under new ids, with their old times.
import type { Emit, Json, OpenThread } from '../transcript.js'
import { callOf, count, stringOr, textOf, timeOf, usageFromParts } from './fields.js'

export type Query = (sql: string, ...values: string[]) => Iterable<Json>

/** Any other tool with `_` in its name is `SERVER_TOOL`. */
const OWN_TOOL = /^(apply_patch|plan_\w+|lsp_\w+|[^_]+)$/

function readMessage(emit: Emit, { role, tokens, time, modelID, summary }: Json): void {
  if (role !== 'assistant' || !tokens) return
  // `output` leaves reasoning out, except in versions whose `total` shows that it does not.
  const usage = usageFromParts(tokens.input, tokens.cache?.read, tokens.cache?.write, tokens.output)
  if (tokens.total !== usage.input + usage.output) usage.output += count(tokens.reasoning)
  const key = `${time.created} ${time.completed} ${usage.input} ${usage.output}`
  emit({ type: 'request', key, at: timeOf(time.created), model: stringOr(modelID, ''), usage })
  if (summary === true) emit({ type: 'compaction' })
}

function readPart(emit: Emit, { type, text, tool, state }: Json, role: unknown): void {
  if (type === 'text') emit({ type: 'message', role: role === 'user' ? 'user' : 'assistant', text: textOf(text) })
  if (type === 'reasoning') emit({ type: 'message', role: 'thinking', text: textOf(text) })
  if (type !== 'tool') return
  const call = callOf(tool, state.input)
  emit({ type: 'use', tool: call.tool })
  emit({
    type: 'result',
    ...call,
    server: OWN_TOOL.test(call.tool) ? undefined : call.tool.split('_')[0],
    text: textOf(state.output ?? state.error),
    exitCode: typeof state.metadata?.exit === 'number' ? state.metadata.exit : undefined,
    error: state.status === 'error',
  })
}

/** Reads one conversation each time that it is resumed. `guarded` runs the reading of one row. */
export function* readOpenCode(query: Query, open: OpenThread, guarded: (read: () => void) => void): Generator<void> {
  const sessions = [...query('select id, parent_id, directory from session order by time_created, id')]
  const tops = new Map<string, string>()
  for (const { id, parent_id: parent, directory } of sessions) {
    const conversation = tops.get(parent) ?? parent ?? id
    tops.set(id, conversation)
    const emit = open({ conversation, project: stringOr(directory, undefined), subagent: parent !== null })
    for (const row of query('select id, data from message where session_id = ? order by time_created, id', id)) {
      let role: unknown
      guarded(() => {
        const message = JSON.parse(row.data)
        role = message.role
        readMessage(emit, message)
      })
      for (const { data } of query('select data from part where message_id = ? order by id', row.id)) {
        guarded(() => readPart(emit, JSON.parse(data), role))
      }
    }
    yield
  }
}
