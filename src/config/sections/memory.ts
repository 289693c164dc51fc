import * as z from 'zod/mini'

export const memorySettings = z.strictObject({})
