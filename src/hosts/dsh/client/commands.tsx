// `/winnow` and `/rule` in the chat. The host draws a reply as one clipped line, and shows no reply at all while a
// conversation holds nothing but commands. A node for what was typed counts as content, as that of `/goal` does.
import type { ReactNode } from 'react'
import { useWords } from './words.js'

export const COMMAND_NAMES = ['winnow', 'rule']
export const TYPED_KIND = 'winnow-command-input'

interface LogEvent {
  type: string
  seq: number
  data: { commandId?: string; name?: string; args?: string }
}

interface Typed {
  seq: number
  text: string
}

interface NodeContext {
  key: string
  id: string
  state?: Typed
  start?: { location: unknown }
}

/** Tells the host how to make that node from its log, so that a reload brings it back. The model never sees it. */
export const TYPED_COMMANDS = {
  kind: TYPED_KIND,
  target: 'chat',
  match: ({ type, data }: LogEvent) =>
    type === 'command/run' && COMMAND_NAMES.includes(data.name ?? '')
      ? { id: String(data.commandId), role: 'start' }
      : null,
  start: (_context: NodeContext, { event: { seq, data } }: { event: LogEvent }): Typed => ({
    seq,
    text: `/${data.name}${data.args ?? ''}`.trimEnd(),
  }),
  update: ({ state }: NodeContext) => state,
  buildViewNode({ key, id, state, start }: NodeContext) {
    if (!state) return null
    const location = start?.location ?? { kind: 'unresolved' }
    // Just before the reply, which has the event's own position.
    const anchorSeq = state.seq - 0.1
    return { key, id, kind: TYPED_KIND, target: 'chat', anchorSeq, location, visibility: 'visible', data: state }
  },
}

export function TypedCommand({ node }: { node: { data: Typed } }): ReactNode {
  return (
    <div className="winnow-typed">
      <code>{node.data.text}</code>
    </div>
  )
}

/** A paragraph in columns scrolls sideways, and any other wraps. */
export function Reply({ node: { outcome } }: { node: { outcome: { kind: string; text?: string } | null } }): ReactNode {
  const words = useWords()
  const paragraphs = (outcome ? (outcome.text ?? '') : words.running).split('\n\n')
  return (
    <div className="winnow-reply" role="status" data-failed={outcome?.kind === 'error' || undefined}>
      {paragraphs.map((text, position) => (
        <pre key={position} className={/\S {2,}[-−+\d]/.test(text) ? 'winnow-columns' : undefined}>
          {text}
        </pre>
      ))}
    </div>
  )
}
