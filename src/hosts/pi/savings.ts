import { savingsLine } from '../../tokens/format.js'
import type { Context, Message } from './api.js'
import type { PiHost } from './host.js'

function recordRequest({ pi, runtime, ownTools }: PiHost, conversation: string, { usage }: Message): void {
  if (!usage) return
  const active = pi.getActiveTools()
  const own = pi.getAllTools().filter(({ name }) => ownTools.has(name) && active.includes(name))
  const { input, cacheWrite, cacheRead, output } = usage
  runtime.conversation(conversation).count.request({ uncached: input + cacheWrite, cached: cacheRead, output }, own)
}

/** Returns the function that brings the status line up to date. It never rejects. */
export function mountSavings(host: PiHost): (ctx: Context) => Promise<void> {
  const { runtime } = host

  async function showSavings(ctx: Context): Promise<void> {
    try {
      if (!ctx.hasUI) return
      const savings = runtime.enabled('ui') ? await runtime.savings(ctx.sessionManager.getSessionId()) : undefined
      ctx.ui.setStatus(
        'winnow',
        savings?.beforeTokens ? `winnow ${savingsLine(savings, runtime.settings().audit.cacheReadPrice)}` : undefined,
      )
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
