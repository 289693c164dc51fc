import * as z from 'zod/mini'

export const remoteSettings = z.strictObject({
  /** Whether Winnow may upload ripgrep to a sandbox that has none. */
  provision: z._default(z.boolean(), true),
})
