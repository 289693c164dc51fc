import * as z from 'zod/mini'
import { FEATURE_DEFAULTS, FEATURES, type Feature } from '../base/features.js'
import { auditSettings } from './sections/audit.js'
import { condenseSettings } from './sections/condense.js'
import { deferSettings } from './sections/defer.js'
import { mcpSettings } from './sections/mcp.js'
import { memorySettings } from './sections/memory.js'
import { rewriteSettings } from './sections/rewrite.js'
import { searchSettings } from './sections/search.js'

const switches = Object.fromEntries(FEATURES.map((name) => [name, z._default(z.boolean(), FEATURE_DEFAULTS[name])]))

const remoteSettings = z.strictObject({
  /** Whether Winnow may upload ripgrep to a sandbox that has none. */
  provision: z._default(z.boolean(), true),
  /** How long one command in a sandbox may take. */
  timeoutSeconds: z._default(z.int().check(z.positive()), 60),
})

const storeSettings = z.strictObject({
  maxAgeDays: z._default(z.number().check(z.positive()), 30),
  maxMegabytes: z._default(z.number().check(z.positive()), 1024),
})

export const settingsSchema = z.strictObject({
  features: z.prefault(z.strictObject(switches as Record<Feature, z.ZodMiniDefault<z.ZodMiniBoolean>>), {}),
  search: z.prefault(searchSettings, {}),
  remote: z.prefault(remoteSettings, {}),
  condense: z.prefault(condenseSettings, {}),
  rewrite: z.prefault(rewriteSettings, {}),
  defer: z.prefault(deferSettings, {}),
  memory: z.prefault(memorySettings, {}),
  mcp: z.prefault(mcpSettings, {}),
  store: z.prefault(storeSettings, {}),
  audit: z.prefault(auditSettings, {}),
})

export type Settings = z.output<typeof settingsSchema>
