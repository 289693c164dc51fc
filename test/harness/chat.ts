// Chat completions, which DSH 0.1 and Pi speak. Tests see every request in this form.
import type { StreamEvent } from './model-server.js'

export interface ChatMessage {
  role: string
  content: string | null
  tool_call_id?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
}

export interface ChatBody {
  messages: ChatMessage[]
  tools?: { function: { name: string; description: string; parameters: unknown } }[]
  max_tokens?: number
}

export interface Usage {
  /** With the cached tokens. */
  input: number
  cached: number
}

export function chatEvents({ content, tool_calls: calls }: ChatMessage, { input, cached }: Usage): StreamEvent[] {
  const tool_calls = calls?.map((call, index) => ({ index, type: 'function', ...call }))
  const choice = calls
    ? { delta: { tool_calls }, finish_reason: 'tool_calls' }
    : { delta: { content }, finish_reason: 'stop' }
  const usage = { prompt_tokens: input, prompt_cache_hit_tokens: cached, completion_tokens: 1 }
  return [{ choices: [choice], usage }, '[DONE]']
}
