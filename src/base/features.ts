/** Every feature, with whether it is on by default. */
export const FEATURE_DEFAULTS = {
  search: true,
  condense: true,
  dedupe: true,
  tidy: true,
  rewrite: true,
  defer: true,
  pins: true,
  skills: true,
  ui: true,
  find: false,
  ls: false,
  evict: false,
  rtk: false,
} as const

export type Feature = keyof typeof FEATURE_DEFAULTS

export const FEATURES = Object.keys(FEATURE_DEFAULTS) as Feature[]

export function isFeature(name: string): name is Feature {
  return Object.hasOwn(FEATURE_DEFAULTS, name)
}
