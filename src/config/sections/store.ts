import * as z from 'zod/mini'

export const storeSettings = z.strictObject({
  maxAgeDays: z._default(z.number().check(z.positive()), 30),
  maxMegabytes: z._default(z.number().check(z.positive()), 1024),
})
