// The plugin as DSH's loader sees it. A throwing `apply`, an unmet `inject` or a `Config` that rejects would stop the
// whole host, so this has none of the three. Nothing else is loaded until the host calls `apply`.
import { errorMessage } from '../../base/text.js'

export const name = 'winnow'

export async function apply(ctx: unknown, config?: unknown): Promise<void> {
  try {
    const { mountWinnow } = await import('./mount.js')
    await mountWinnow(ctx, config)
  } catch (error) {
    console.error(`winnow: could not start, so DSH runs without it: ${errorMessage(error)}`)
  }
}
