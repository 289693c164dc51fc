import * as z from 'zod/mini'

export const mcpSettings = z.strictObject({})
