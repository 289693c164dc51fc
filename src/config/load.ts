import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { FEATURES } from './features.js'
import { type Settings, settingsSchema } from './schema.js'

export interface SettingsSources {
  home: string
  /** The host's own plugin config, which outranks `config.json`. */
  hostConfig?: unknown
  env: NodeJS.ProcessEnv
}

export interface LoadedSettings {
  settings: Settings
  /** One sentence for each thing that was ignored. */
  problems: string[]
}

function merge(base: unknown, layer: unknown): unknown {
  const isObject = (value: unknown): value is Record<string, unknown> => value?.constructor === Object
  if (!isObject(base) || !isObject(layer)) return layer ?? base
  return { ...base, ...Object.fromEntries(Object.entries(layer).map(([key, value]) => [key, merge(base[key], value)])) }
}

/** Reads `config.json`, then the host's config, then the environment. */
export function loadSettings({ home, hostConfig, env }: SettingsSources): LoadedSettings {
  const file = join(home, 'config.json')
  const saved = existsSync(file) ? parse(readFileSync(file, 'utf8')) : {}
  const result = settingsSchema.safeParse(merge(saved, hostConfig))
  const settings = result.data ?? settingsSchema.parse({})
  const disabled = env.WINNOW_DISABLE?.split(',') ?? []
  for (const name of FEATURES) if (disabled.includes(name) || disabled.includes('all')) settings.features[name] = false
  return { settings, problems: result.error ? [result.error.message] : [] }
}
