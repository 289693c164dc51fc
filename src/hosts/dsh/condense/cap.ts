/** DSH's spill policy, which runs after Winnow and cuts a long result to its two ends. */
import type { Context } from '@deepseek-ai/cordis'
import { spillCapBytes } from '../compat.js'

const DEFAULT_CAP_BYTES = 50_000

interface LoaderEntry {
  options: { name?: string; config?: unknown }
}

/** The size in bytes past which the host cuts a result, as the user has configured it. */
export function inlineCap(ctx: Context): number {
  const entries: LoaderEntry[] = [...(ctx.get('loader')?.entries?.() ?? [])]
  const config = entries.find(({ options }) => options.name === '@deepseek-ai/dsh-spill-policy')?.options.config
  return spillCapBytes(config) ?? DEFAULT_CAP_BYTES
}

/** What is left of `text` under the cap, without the host's notice. */
export function underCap(text: string, cap: number): string {
  if (Buffer.byteLength(text) <= cap) return text
  const half = Math.floor(cap / 2)
  const [head, tail] = [Buffer.from(text.slice(0, half)), Buffer.from(text.slice(-half))]
  return head.toString('utf8', 0, half) + tail.toString('utf8', tail.length - half)
}
