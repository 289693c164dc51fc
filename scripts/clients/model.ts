// A scripted model on loopback that speaks each client's wire format, as far as one shell call or one text needs.
import { type ModelServer, type StreamEvent, serveModel } from '../../test/harness/model-server.js'

/** A shell command to call, or the text that ends the turn. `tokens` is the prompt size to report. */
export type Reply = ({ command: string } | { text: string }) & { tokens?: number }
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

function anthropicEvents(reply: Reply, id: string): StreamEvent[] {
  const usage = { input_tokens: reply.tokens ?? 10, output_tokens: 1 }
  const [block, delta, reason] =
    'text' in reply
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: reply.text }, 'end_turn']
      : [
          { type: 'tool_use', id, name: 'Bash', input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify({ command: reply.command }) },
          'tool_use',
        ]
  return [
    { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reason }, usage },
    { type: 'message_stop' },
  ]
}

function responsesEvents(reply: Reply, id: string): StreamEvent[] {
  const tokens = reply.tokens ?? 10
  const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 }
  const item =
    'text' in reply
      ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply.text }] }
      : { type: 'function_call', call_id: id, name: 'exec_command', arguments: JSON.stringify({ cmd: reply.command }) }
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ]
}

/** OpenCode and Gemini CLI are only asked for their tool lists, so they only ever get a text. */
const EVENTS: [RegExp, (reply: Reply, id: string) => StreamEvent[]][] = [
  [/\/messages(\?|$)/, anthropicEvents],
  [/\/responses$/, responsesEvents],
  [/\/chat\/completions$/, () => [{ choices: [{ delta: { content: 'done' }, finish_reason: 'stop' }] }]],
  [/:streamGenerate/, () => [{ candidates: [{ content: { parts: [{ text: 'done' }] }, finishReason: 'STOP' }] }]],
]

const plain = (content: unknown): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : String(content)

function parse(body: string): { results: string[]; hasTools: boolean } {
  const results: string[] = []
  const { tools } = JSON.parse(body, (_, value) => {
    if (value?.type === 'tool_result') results.push(plain(value.content))
    if (value?.type === 'function_call_output') results.push(plain(value.output))
    return value
  })
  return { results, hasTools: tools?.length > 0 }
}

export async function startModel(): Promise<Model> {
  const requests: ModelRequest[] = []
  const steps: Step[] = []
  let count = 0

  function replyTo(body: string): Reply {
    const { results, hasTools } = parse(body)
    if (!hasTools) return { text: 'A summary.' }
    requests.push({ body, results })
    const step = steps.shift() ?? { text: 'done' }
    return typeof step === 'function' ? step({ body, results }) : step
  }

  const server = await serveModel(({ url, body }) => {
    const eventsFor = EVENTS.find(([route]) => route.test(url))?.[1]
    return eventsFor && { events: eventsFor(replyTo(body), `call_${++count}`) }
  })
  return { ...server, requests, steps }
}
