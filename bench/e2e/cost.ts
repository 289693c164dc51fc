// What a conversation's requests come to under a modelled prefix cache, which holds every earlier request.
import { type ChatBody, type ChatMessage, sharedPrefixLength } from '../../test/harness/model.js'
import type { Counter } from '../tokens/tokenizers.js'

export interface Usage {
  sent: number
  /** The tokens of `sent` that started an earlier request too. */
  cached: number
  peak: number
}

function textOf({ role, content, tool_calls: calls = [] }: ChatMessage): string {
  return [role, content ?? '', ...calls.map((call) => `${call.function.name} ${call.function.arguments}`)].join('\n')
}

/** In the order that a provider's cache sees them: system text, tools, history. */
function partsOf({ messages, tools = [] }: ChatBody): string[] {
  return messages.map(textOf).toSpliced(1, 0, tools.map((tool) => JSON.stringify(tool.function)).join('\n'))
}

/** The start of `parts` that `earlier` has too, down to the character. */
function sharedParts(parts: string[], earlier: string[]): string[] {
  const index = parts.findIndex((part, position) => part !== earlier[position])
  if (index < 0) return parts
  const part = parts[index]!
  return [...parts.slice(0, index), part.slice(0, sharedPrefixLength(part, earlier[index] ?? ''))]
}

/** Requests repeat their history and runs repeat each other, so most texts need no second count. */
export function remembering(count: Counter): Counter {
  const counted = new Map<string, number>()
  return (text) => {
    if (!counted.has(text)) counted.set(text, count(text))
    return counted.get(text)!
  }
}

export function usageOf(requests: ChatBody[], count: Counter): Usage {
  const tokensIn = (parts: string[]): number => parts.reduce((sum, part) => sum + count(part), 0)
  const usage = { sent: 0, cached: 0, peak: 0 }
  const prompts = requests.map(partsOf)
  for (const [index, parts] of prompts.entries()) {
    const size = tokensIn(parts)
    const hit = Math.max(0, ...prompts.slice(0, index).map((earlier) => tokensIn(sharedParts(parts, earlier))))
    usage.sent += size
    usage.cached += Math.min(hit, size)
    usage.peak = Math.max(usage.peak, size)
  }
  return usage
}

/** In uncached tokens. `hitPrice` is the price of a cached token as a share of an uncached one's. */
export function costOf({ sent, cached }: Usage, hitPrice: number): number {
  return sent - cached + cached * hitPrice
}
