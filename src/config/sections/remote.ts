import * as z from 'zod/mini'

export const remoteSettings = z.strictObject({
  /** Whether Winnow may upload ripgrep to a sandbox that has none. */
  provision: z._default(z.boolean(), true),
  /** How long one command in a sandbox may take. */
  timeoutSeconds: z._default(z.int().check(z.positive()), 60),
})
