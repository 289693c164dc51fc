// Transcripts in the shapes that the hosts write, and an audit of them that cannot see the developer's own.
import { audit } from '../../src/audit/audit.js'
import { reportOf } from '../../src/audit/report/report.js'
import { createRuntime } from '../../src/conversation/runtime.js'
import { tempDir } from './files.js'

export const START = Date.parse('2026-03-02T10:00:00Z')
export const at = (minutes = 0) => new Date(START + minutes * 60_000).toISOString()
export const jsonl = (...lines) =>
  `${lines
    .flat(Infinity)
    .map((line) => JSON.stringify(line))
    .join('\n')}\n`

export async function auditFiles(files, { home = tempDir(), ...options } = {}) {
  const runtime = createRuntime({ host: 'cli', home, env: {} })
  return reportOf(
    await audit(runtime, { paths: [typeof files === 'string' ? files : tempDir(files)], replay: 'none', ...options }),
  )
}

/** `[conversations, requests, input, cached, output]` */
export const countsOf = ({ conversations, requests, tokens }) => [
  conversations,
  requests,
  tokens.input,
  tokens.cached,
  tokens.output,
]

let lines = 0

/** Makes the lines of one Claude Code conversation. A usage is `[uncached, read, written, output]`. */
export function claudeLines(sessionId: string, common = {}) {
  const line = (fields, minutes = 0) => ({
    isSidechain: false,
    sessionId,
    cwd: '/work/shop',
    uuid: `u${++lines}`,
    timestamp: at(minutes),
    ...common,
    ...fields,
  })
  const usageOf = ([input, read, written, output]) => ({
    input_tokens: input,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    output_tokens: output,
  })
  const reply = (id, usage, { block = { type: 'text', text: 'Done.' }, minutes = 0, more = {} } = {}) =>
    line(
      {
        type: 'assistant',
        message: { id, model: 'm', role: 'assistant', content: [block], usage: { ...usageOf(usage), ...more } },
      },
      minutes,
    )
  return {
    line,
    usageOf,
    reply,
    user: (content) => line({ type: 'user', message: { role: 'user', content } }),
    call: (id, usage, name, input, content, minutes = 0) => [
      reply(id, usage, { block: { type: 'tool_use', id: `call_${id}`, name, input }, minutes }),
      line(
        {
          type: 'user',
          message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: `call_${id}`, content }] },
        },
        minutes,
      ),
    ],
    tools: (...names) => ({ type: 'api-request-shape', sessionId, shape: { tools: names.map(schemaOf) } }),
  }
}

export const schemaOf = (name) => ({ name, description: 'Says what the tool does, and when to call it. '.repeat(20) })

const codexUsage = ([input, cached, output]) => ({
  input_tokens: input,
  cached_input_tokens: cached,
  output_tokens: output,
  reasoning_output_tokens: 1,
})

/** A usage is `[input, cached, output]`. */
export const codexLines = {
  meta: (id, more = {}, minutes = 0) => ({
    timestamp: at(minutes),
    type: 'session_meta',
    payload: { id, cwd: '/work/shop', ...more },
  }),
  item: (payload) => ({ timestamp: at(), type: 'response_item', payload }),
  record: (id, usage) => ({
    timestamp: at(),
    type: 'token_usage_record',
    payload: { response_id: id, usage: codexUsage(usage) },
  }),
  count: (total, last, minutes = 0) => ({
    timestamp: at(minutes),
    type: 'event_msg',
    payload: {
      type: 'token_count',
      info: total && { total_token_usage: codexUsage(total), last_token_usage: last && codexUsage(last) },
    },
  }),
}

export const buildLog = (count: number) =>
  Array.from({ length: count }, (_, index) => `   Compiling crate-${index} v0.${index}.0`).join('\n')
