// A scripted model on loopback that speaks each client's wire format, as far as a tool call or a text needs.
import { type ModelServer, type StreamEvent, serveModel } from '../../test/harness/model-server.js'

interface ToolCall {
  tool: string
  /** A text is free-form input. */
  args: object | string
  /** In the Responses format only. */
  namespace?: string
  /** Calls that are made at the same time. In the Messages format only. */
  along?: ToolCall[]
}

/** A tool to call, or the text that ends the turn. */
export type Reply = (ToolCall | { text: string }) & {
  /** The size of the prompt to report, and how much of it came from the cache. */
  tokens?: number
  cached?: number
}
export type Step = Reply | ((request: ModelRequest) => Reply)

export interface ModelRequest {
  /** The body as it was sent. */
  body: string
  /** The text of each tool result in it, oldest first. */
  results: string[]
}

export interface Model extends ModelServer {
  /** Those that offer tools. Others ask for a title or a summary, and use up no step. */
  requests: ModelRequest[]
  steps: Step[]
}

type Format = (reply: Reply, id: string, model: string) => StreamEvent[]

const messages: Format = (reply, id, model) => {
  const { tokens = 10, cached = 0 } = reply
  const usage = { input_tokens: tokens - cached, cache_read_input_tokens: cached, output_tokens: 1 }
  const blocks =
    'text' in reply
      ? [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text: reply.text },
          ],
        ]
      : [reply, ...(reply.along ?? [])].map(({ tool, args }, at) => [
          { type: 'tool_use', id: `${id}_${at}`, name: tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(args) },
        ])
  return [
    {
      type: 'message_start',
      message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
    },
    ...blocks.flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: 'text' in reply ? 'end_turn' : 'tool_use' }, usage },
    { type: 'message_stop' },
  ]
}

function responsesItem(reply: Reply, call_id: string): object {
  if ('text' in reply)
    return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply.text }] }
  const { tool: name, namespace, args } = reply
  return typeof args === 'string'
    ? { type: 'custom_tool_call', call_id, name, input: args }
    : { type: 'function_call', call_id, name, namespace, arguments: JSON.stringify(args) }
}

const responses: Format = (reply, id) => {
  const { tokens = 10, cached: cached_tokens = 0 } = reply
  const usage = {
    input_tokens: tokens,
    input_tokens_details: { cached_tokens },
    output_tokens: 1,
    total_tokens: tokens + 1,
  }
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item: responsesItem(reply, id) },
    { type: 'response.completed', response: { id, usage } },
  ]
}

const chat: Format = (reply, id, model) => {
  const { tokens = 10, cached: cached_tokens = 0 } = reply
  const usage = {
    prompt_tokens: tokens,
    prompt_tokens_details: { cached_tokens },
    completion_tokens: 1,
    total_tokens: tokens + 1,
  }
  const call = (name: string, args: unknown): object => ({
    tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(args) } }],
  })
  const [delta, finish_reason] =
    'text' in reply ? [{ content: reply.text }, 'stop'] : [call(reply.tool, reply.args), 'tool_calls']
  const choices = [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason }]
  return [{ id, object: 'chat.completion.chunk', created: 0, model, choices, usage }, '[DONE]']
}

const gemini: Format = (reply) => {
  const part = 'text' in reply ? { text: reply.text } : { functionCall: { name: reply.tool, args: reply.args } }
  const { tokens = 10, cached = 0 } = reply
  const usageMetadata = { promptTokenCount: tokens, cachedContentTokenCount: cached, candidatesTokenCount: 1 }
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata }]
}

const FORMATS: [RegExp, Format][] = [
  [/\/messages(\?|$)/, messages],
  [/\/responses$/, responses],
  [/\/chat\/completions$/, chat],
  [/:streamGenerate/, gemini],
]

const plain = (content: unknown): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : String(content)

function parse(body: string): { results: string[]; hasTools: boolean; model: string } {
  const results: string[] = []
  let hasTools = false
  const { model } = JSON.parse(body, (key, value) => {
    if (value?.type === 'tool_result' || value?.role === 'tool') results.push(plain(value.content))
    if (/_call_output$/.test(value?.type)) results.push(plain(value.output))
    if (key === 'functionResponse') results.push(value.response.output ?? value.response.error)
    hasTools ||= key === 'tools' && value?.length > 0
    return value
  })
  return { results, hasTools, model }
}

export async function startModel(): Promise<Model> {
  const requests: ModelRequest[] = []
  const steps: Step[] = []
  let count = 0

  const server = await serveModel(({ url, body }) => {
    const format = FORMATS.find(([route]) => route.test(url))?.[1]
    if (!format) return undefined
    const { results, hasTools, model } = parse(body)
    if (hasTools) requests.push({ body, results })
    const step = hasTools ? (steps.shift() ?? { text: 'done' }) : { text: 'A summary.' }
    const reply: Reply = typeof step === 'function' ? step({ body, results }) : step
    return { events: format(reply, `call_${++count}`, model) }
  })
  return { ...server, requests, steps }
}
