// The browser half. DSH web loads it as a plugin of its own client and provides React.
import type { ComponentType } from 'react'
import { Pill } from './pill.js'

/** Above the composer. */
const SLOT = 'conversation.input.dock'

interface ClientContext {
  slots: {
    inject(slot: string, register: () => unknown): void
    register(
      entry: { name: string; id: string; order: number },
      component: ComponentType<{ sessionId?: string }>,
    ): unknown
  }
}

export const inject = ['slots']

export function apply({ slots }: ClientContext): void {
  // First, because the host's own strips are drawn as attached to the composer.
  slots.inject(SLOT, () => slots.register({ name: SLOT, id: 'winnow', order: -10 }, Pill))
}
