import { FEATURES, type Feature, isFeature } from '../base/features.js'
import { suggest } from '../base/nearest.js'
import { configPath, mayMention, parseConfigFile } from './file.js'
import { closeGuards, guardsGiven } from './guards.js'
import { expandSwitches, isTree, type Layer, merge, tidy, valueAt } from './layers.js'
import { quote } from './problems.js'
import type { Settings } from './schema.js'
import { keysAt } from './shape.js'
import { validate } from './validate.js'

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
  /** The name of the source that decides each switch. A switch that is at its default is absent. */
  setBy: Partial<Record<Feature, string>>
}

export const HOST_CONFIG = "the host's plugin config"
export const DISABLE_VARIABLE = 'WINNOW_DISABLE'

interface Saved {
  value: unknown
  /** Whether a part that could not be read may have held `key`. */
  mayHaveLost(key: string): boolean
}

function readSaved(path: string, problems: string[]): Saved {
  try {
    const file = parseConfigFile(path)
    const { value, fault } = file
    if (fault) problems.push(`${path}: ${fault}. What could be read of it still applies.`)
    const isWhole = !fault && (value == null || isTree(value))
    const mayHaveLost = (key: string): boolean => !isWhole && mayMention(file, new RegExp(key, 'i'))
    return { value: fault && !isTree(value) ? undefined : value, mayHaveLost }
  } catch (error) {
    problems.push(`${path} is ignored, because ${(error as Error).message}.`)
    return { value: undefined, mayHaveLost: () => true }
  }
}

function readDisabled(list: string, problems: string[]): unknown {
  const names: string[] = list.toLowerCase().match(/[^\s,;"']+/g) ?? []
  for (const name of names) {
    if (isFeature(name) || ['all', 'none', 'false', '0'].includes(name)) continue
    const advice = /^(1|true|yes|on|\*)$/.test(name) ? 'Did you mean "all"?' : suggest(name, [...FEATURES, 'all'])
    problems.push(`${DISABLE_VARIABLE}: ${quote(name)} is not a feature, so it is ignored. ${advice}`)
  }
  const disabled = FEATURES.filter((name) => names.includes(name) || names.includes('all'))
  return Object.fromEntries(disabled.map((name) => [name, false]))
}

function layersOf(name: string, value: unknown, problems: string[]): Layer[] {
  if (isTree(value)) return expandSwitches(tidy(value), keysAt([])).map((tree) => ({ name, tree }))
  if (value != null) problems.push(`${name} is ignored, because it must be an object such as {"find": true}.`)
  return []
}

/** Several of a host's configs as one, in which a later one wins key by key. */
export function stackConfigs(configs: unknown[]): unknown {
  return configs
    .flatMap((config): unknown[] => (isTree(config) ? expandSwitches(tidy(config), keysAt([])) : [config]))
    .reduce((base, layer) => (layer == null ? base : merge(base, layer)), undefined)
}

/** Only the switches that `config` sets to true or false. */
export function switchesIn(config: unknown): unknown {
  const tree = stackConfigs([config])
  const switches = FEATURES.map((name) => [name, valueAt(tree, ['features', name])])
  return Object.fromEntries(switches.filter(([, value]) => typeof value === 'boolean'))
}

/** Reads `config.json`, then the host's config, then the environment. Never throws. */
export function loadSettings({ home, hostConfig, env }: SettingsSources): LoadedSettings {
  const path = configPath(home)
  const unreadable: string[] = []
  const saved = readSaved(path, unreadable)
  const layers = [
    ...layersOf(path, saved.value, unreadable),
    ...layersOf(HOST_CONFIG, hostConfig, unreadable),
    ...layersOf(DISABLE_VARIABLE, readDisabled(env[DISABLE_VARIABLE] ?? '', unreadable), unreadable),
  ]
  const given = guardsGiven(layers)
  const { settings, problems } = validate(layers)
  problems.push(
    ...closeGuards(settings, layers, (key) => given.get(key) ?? (saved.mayHaveLost(key) ? path : undefined)),
  )
  const setBy: LoadedSettings['setBy'] = {}
  for (const { name, tree } of layers) {
    for (const feature of FEATURES) if (valueAt(tree, ['features', feature]) !== undefined) setBy[feature] = name
  }
  return { settings, problems: [...unreadable, ...problems], setBy }
}
