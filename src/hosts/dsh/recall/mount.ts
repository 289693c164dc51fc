import { recallTool } from '../../../tools/recall.js'
import type { DshHost } from '../host.js'
import { toDefinition } from '../own-tools.js'

export const needs = ['tools']

export function mount({ ctx, runtime, ownTools }: DshHost): void {
  const definition = { ...toDefinition(recallTool(runtime)), isConcurrencySafe: () => true }
  ownTools.add(ctx, definition, () => runtime.enabled('condense') || runtime.enabled('evict'))

  ctx.on('session/event', (session, event) => {
    if (event.type !== 'turn/start') return
    runtime.recall
      .touch(session.id, session.header.parentSession)
      .catch((error) => runtime.warn('the recall store cannot be written', error))
  })
}
