import * as z from 'zod/mini'

export const deferSettings = z.strictObject({})
