import { recallTool } from '../../../tools/recall.js'
import type { DshHost } from '../host.js'
import { toDefinition } from '../own-tools.js'

export const needs = ['tools']

export function mount({ ctx, runtime, ownTools }: DshHost): void {
  const definition = { ...toDefinition(recallTool(runtime)), isConcurrencySafe: () => true }
  ownTools.add(ctx, definition, () => runtime.needsRecall())

  ctx.on('session/event', (session, event) => {
    if (event.type === 'turn/start') void runtime.conversation(session.id).keepAlive(session.header.parentSession)
  })
}
