// The Messages API, which DSH speaks from 0.1.7, in terms of chat completions, so that one script serves both.
import type { ChatBody, ChatMessage, Usage } from './chat.js'
import type { StreamEvent } from './model-server.js'

type Block =
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content: Block[] }

export interface MessagesBody {
  system?: string
  messages: { role: string; content: Block[] }[]
  tools?: { name: string; description: string; input_schema: unknown }[]
  max_tokens?: number
}

const textIn = (blocks: Block[]): string => blocks.map((block) => (block.type === 'text' ? block.text : '')).join('')

/** The wire joins neighbouring user messages and tool results into one message, so each block counts as its own. */
function chatMessages({ role, content }: MessagesBody['messages'][number]): ChatMessage[] {
  if (role !== 'assistant') {
    return content.map((block) =>
      block.type === 'tool_result'
        ? { role: 'tool', tool_call_id: block.tool_use_id, content: textIn(block.content) }
        : { role, content: block.type === 'text' ? block.text : JSON.stringify(block) },
    )
  }
  const calls = content
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => ({ id, function: { name, arguments: JSON.stringify(input) } }))
  return [{ role, content: textIn(content), ...(calls.length > 0 && { tool_calls: calls }) }]
}

export function toChatBody({ system = '', messages, tools, max_tokens }: MessagesBody): ChatBody {
  return {
    messages: [{ role: 'system', content: system }, ...messages.flatMap(chatMessages)],
    tools: tools?.map(({ input_schema, ...tool }) => ({ function: { ...tool, parameters: input_schema } })),
    max_tokens,
  }
}

export function messageEvents({ content, tool_calls: calls }: ChatMessage, { input, cached }: Usage): StreamEvent[] {
  const blocks = calls?.map(({ id, function: call }) => [
    { type: 'tool_use', id, name: call.name, input: {} },
    { type: 'input_json_delta', partial_json: call.arguments },
  ]) ?? [
    [
      { type: 'text', text: '' },
      { type: 'text_delta', text: content },
    ],
  ]
  return [
    { type: 'message_start', message: { usage: { input_tokens: input - cached, cache_read_input_tokens: cached } } },
    ...blocks.flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: calls ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ]
}
