import * as z from 'zod/mini'

export const rewriteSettings = z.strictObject({})
