import * as z from 'zod/mini'

export const rewriteSettings = z.strictObject({
  /** The first words of commands that always run as written. */
  exclude: z._default(z.array(z.string().check(z.minLength(1))), []),
  /** With the `rtk` feature on, whether rtk is asked for proposals. */
  rtk: z._default(z.boolean(), true),
})

export type RewriteSettings = z.output<typeof rewriteSettings>
