import * as z from 'zod/mini'

export const searchSettings = z.strictObject({
  index: z._default(z.boolean(), true),
  /** `strict` proves freshness with `stat` on every query, which also sees `mmap` writes. */
  freshness: z._default(z.enum(['auto', 'strict']), 'auto'),
})
