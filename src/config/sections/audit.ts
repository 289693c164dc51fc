import * as z from 'zod/mini'

const price = (usual: number) => z._default(z.number().check(z.nonnegative()), usual)

/** What a token costs, as a multiple of an uncached input token. */
export const auditSettings = z.strictObject({
  cacheReadPrice: price(0.1),
  cacheWritePrice: price(1.25),
  hourCacheWritePrice: price(2),
})

export type CachePrices = z.output<typeof auditSettings>
