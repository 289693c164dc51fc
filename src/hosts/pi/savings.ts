// Records what each request cost, and shows the conversation's net saving in the status line.
import { followSavings } from '../../store/ledger/follow.js'
import { savingsLine } from '../../tokens/format.js'
import { recordSchemas } from '../../tools/own-schemas.js'
import type { Context, Message } from './api.js'
import type { PiHost } from './host.js'

function recordRequest({ pi, runtime, ownTools }: PiHost, conversation: string, { usage }: Message): void {
  if (!usage || !Object.values(runtime.settings().features).includes(true)) return
  const active = pi.getActiveTools()
  const own = pi.getAllTools().filter(({ name }) => ownTools.has(name) && active.includes(name))
  recordSchemas(runtime.ledger, conversation, own)
  const { input, cacheWrite, cacheRead, output } = usage
  runtime.ledger.recordRequest({ conversation, uncached: input + cacheWrite, cached: cacheRead, output })
}

/** Returns the function that brings the status line up to date. It never rejects. */
export function mountSavings(host: PiHost): (ctx: Context) => Promise<void> {
  const { runtime } = host
  const savingsOf = followSavings(runtime.home)

  async function showSavings(ctx: Context): Promise<void> {
    try {
      if (!ctx.hasUI) return
      const savings = runtime.enabled('ui') ? await savingsOf(ctx.sessionManager.getSessionId()) : undefined
      ctx.ui.setStatus('winnow', savings?.beforeTokens ? `winnow ${savingsLine(savings)}` : undefined)
    } catch (error) {
      runtime.warn('savings are not being shown', error)
    }
  }

  host.on('session_start', 'savings are not being shown', (_event, ctx) => showSavings(ctx))
  host.on('turn_end', 'requests are not being counted', async ({ message }, ctx) => {
    recordRequest(host, ctx.sessionManager.getSessionId(), message)
    return showSavings(ctx)
  })
  return showSavings
}
