import * as z from 'zod/mini'

export const condenseSettings = z.strictObject({})
