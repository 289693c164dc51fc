// The content of a result as MCP and the model APIs give it: a text, or a list of blocks.

interface Block {
  type?: unknown
  text?: unknown
}

const isText = (block: Block | null): boolean => block?.type === 'text' && typeof block.text === 'string'

/** The text of a result that has exactly one. Several may each be a document of their own, and are left alone. */
export function onlyText(content: unknown): string | undefined {
  if (typeof content === 'string') return content
  const texts = Array.isArray(content) ? content.filter(isText) : []
  return texts.length === 1 ? texts[0].text : undefined
}

/** `content` in the same shape, with `text` for its only text. */
export function withText(content: unknown, text: string): unknown {
  return Array.isArray(content) ? content.map((block) => (isText(block) ? { ...block, text } : block)) : text
}
