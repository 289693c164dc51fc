// Writes recorded conversations out as the transcripts of Claude Code and Codex, with the repeats that those have.
import { randomUUID } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Json } from '../../src/audit/transcript.js'

const DAYS = 30
const DAY_MS = 86_400_000
const cwd = '/work/shop'

/** The lines of one conversation. `timeOf` gives the time of a step. */
type Writer = (id: string, recorded: Json, timeOf: (step: Json) => string) => object[]

const claudeLines: Writer = (sessionId, { model, steps }, timeOf) => {
  let reply: Json
  return steps.flatMap((step: Json) => {
    const common = { isSidechain: false, cwd, sessionId, version: '2.1.73', timestamp: timeOf(step) }
    const line = (fields: object): object => ({ ...common, uuid: randomUUID(), ...fields })
    const block = (part: object): object => line({ ...reply, message: { ...reply.message, content: [part] } })
    const user = (content: unknown): object => ({ type: 'user', message: { role: 'user', content } })
    const { role, text, thinking, usage, tool, args, frame = '' } = step
    if (step.compact) return [line({ type: 'system', subtype: 'compact_boundary' }), line(user(text))]
    if (role === 'tool') {
      const id = `toolu_${randomUUID()}`
      const result = { type: 'tool_result', tool_use_id: id, content: frame + text, is_error: step.error }
      return [
        block({ type: 'tool_use', id, name: tool, input: args }),
        line({ ...user([result]), toolUseResult: text }),
      ]
    }
    if (role !== 'assistant') return [line(user(text))]
    const { input = 0, cached = 0, output = 0 } = usage ?? {}
    const counts = {
      input_tokens: 0,
      cache_creation_input_tokens: input - cached,
      cache_read_input_tokens: cached,
      output_tokens: output,
    }
    const message = { id: `msg_${randomUUID()}`, role, model, usage: counts }
    reply = { type: 'assistant', requestId: `req_${randomUUID()}`, message }
    return [...(thinking ? [block({ type: 'thinking', thinking })] : []), block({ type: 'text', text })]
  })
}

const codexLines: Writer = (id, { model, steps }, timeOf) => {
  const total = { input: 0, cached: 0, output: 0 }
  const counts = ({ input, cached, output }: typeof total): object => ({
    input_tokens: input,
    cached_input_tokens: cached,
    output_tokens: output,
    total_tokens: input + output,
  })
  const lineAt = (step: Json, type: string, payload: object): object => ({ timestamp: timeOf(step), type, payload })
  const rest = steps.flatMap((step: Json) => {
    const { role, text, usage, tool, args, frame = '' } = step
    const item = (payload: object): object => lineAt(step, 'response_item', payload)
    if (step.compact) return [lineAt(step, 'compacted', { message: text })]
    if (role === 'tool') {
      const call_id = `call_${randomUUID()}`
      const call = item({ type: 'function_call', call_id, name: tool, arguments: JSON.stringify(args) })
      return [call, item({ type: 'function_call_output', call_id, output: frame + text })]
    }
    const message = item({ type: 'message', role, content: [{ type: 'input_text', text }] })
    if (!usage) return [message]
    for (const field of ['input', 'cached', 'output'] as const) total[field] += usage[field]
    const info = { total_token_usage: counts(total), last_token_usage: counts(usage) }
    const count = lineAt(step, 'event_msg', { type: 'token_count', info })
    return [message, count, count]
  })
  return [lineAt({}, 'session_meta', { id, cwd }), lineAt({}, 'turn_context', { cwd, model }), ...rest]
}

const HOSTS: Record<string, { lines: Writer; file(id: string): string }> = {
  'claude-code': { lines: claudeLines, file: (id) => `.claude/projects/-work-shop/${id}.jsonl` },
  codex: { lines: codexLines, file: (id) => `.codex/sessions/rollout-${id}.jsonl` },
}

/** Writes each conversation once, and again under new ids until there are `minBytes`. Gives the size in bytes. */
export function writeTranscripts(home: string, recordings: Json[], minBytes: number): number {
  const usable = recordings.filter(({ agent }) => Object.hasOwn(HOSTS, agent))
  let bytes = 0
  for (let at = 0; at < usable.length || (bytes < minBytes && usable.length > 0); at++) {
    const recorded = usable[at % usable.length]
    const [id, { lines, file }] = [randomUUID(), HOSTS[recorded.agent]!]
    const start = Date.now() - (DAYS - (at % DAYS)) * DAY_MS + at
    let seconds = 0
    const timeOf = (step: Json): string => {
      seconds = step.at ?? seconds
      return new Date(start + seconds * 1000).toISOString()
    }
    const text = lines(id, recorded, timeOf)
      .map((line) => `${JSON.stringify(line)}\n`)
      .join('')
    const path = join(home, file(id))
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, text)
    bytes += Buffer.byteLength(text)
  }
  return bytes
}
