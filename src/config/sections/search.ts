import * as z from 'zod/mini'

/** But for `enclosing`, the keys are options of `openWorkspace`, and are passed on as they are. */
export const searchSettings = z.strictObject({
  index: z._default(z.boolean(), true),
  /** `strict` proves freshness with `stat` on every query, which also sees `mmap` writes. */
  freshness: z._default(z.enum(['auto', 'strict']), 'auto'),
  /** How much file content each indexed root may keep in memory. */
  cacheBytes: z._default(z.int().check(z.minimum(0), z.maximum(1 << 30)), 64 << 20),
  /** Whether a grep with few hits names the definition around each. In recorded conversations that did not pay. */
  enclosing: z._default(z.boolean(), false),
})
