import { FEATURE_DEFAULTS, type Feature } from './features.js'

export function isFeature(name: string): name is Feature {
  return Object.hasOwn(FEATURE_DEFAULTS, name)
}
