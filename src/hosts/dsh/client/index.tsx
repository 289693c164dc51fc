// The browser half. DSH web loads it as a plugin of its own client and provides React.
import type { ComponentType } from 'react'
import { COMMAND_NAMES, Reply, TYPED_COMMANDS, TYPED_KIND, TypedCommand } from './commands.js'
import { Pill } from './pill.js'
import { STYLES } from './styles.js'

interface ClientContext {
  slots: {
    inject(slot: string, register: () => unknown): void
    register(entry: object, component: ComponentType<never>): unknown
  }
  conversationEvents: { register(definition: object): unknown }
  uiConversation: { events: ClientContext['conversationEvents'] }
  inject(services: string[], use: (ctx: ClientContext) => void): void
  effect(start: () => () => void): void
}

export const inject = ['slots']

export function apply(ctx: ClientContext): void {
  const { slots } = ctx
  const fill = (name: string, entry: object, component: ComponentType<never>): void =>
    slots.inject(name, () => slots.register({ name, ...entry }, component))

  ctx.effect(() => {
    const style = Object.assign(document.createElement('style'), { textContent: STYLES })
    document.head.append(style)
    return () => style.remove()
  })
  // Above the composer, and first, because the host's own strips are drawn as attached to it.
  fill('conversation.input.dock', { id: 'winnow', order: -10 }, Pill)
  for (const key of COMMAND_NAMES) fill('conversation.chat.commandview', { key }, Reply)
  fill('conversation.chat.node', { key: TYPED_KIND }, TypedCommand)
  // The service as DSH 0.1 and 0.2 name it. Each is asked for on its own, so that a host without it still gets the rest.
  ctx.inject(['conversationEvents'], ({ conversationEvents }) => void conversationEvents.register(TYPED_COMMANDS))
  ctx.inject(['uiConversation'], ({ uiConversation }) => void uiConversation.events.register(TYPED_COMMANDS))
}
