// Settings that forbid something. Where one may have been lost to a mistake, its strictest value applies, and not its
// default. The lists of `winnow mcp` have no such value: `gateway/lists.ts` refuses the calls that they guard.
import { type Layer, valueAt } from './layers.js'
import type { Settings } from './schema.js'

const GUARDS = [
  { section: 'remote', key: 'provision', strictest: false, effect: 'nothing is uploaded to a sandbox' },
  { section: 'memory', key: 'trustedSkillSources', strictest: [], effect: 'no source of skills is trusted' },
] as const

/** The guards that a layer gives, each with that layer's name. Call it before invalid values are taken out. */
export function guardsGiven(layers: Layer[]): Map<string, string> {
  const gives = ({ tree }: Layer, section: string, key: string): boolean =>
    [[section, key], [`${section}.${key}`], [key]].some((path) => valueAt(tree, path) !== undefined)
  return new Map(
    layers.flatMap((layer) =>
      GUARDS.filter(({ section, key }) => gives(layer, section, key)).map(({ key }) => [key, layer.name] as const),
    ),
  )
}

/**
 * Tightens each guard that no valid layer sets, though `sourceOf` names a source that may have tried to. Returns a
 * sentence for each.
 */
export function closeGuards(
  settings: Settings,
  valid: Layer[],
  sourceOf: (key: string) => string | undefined,
): string[] {
  return GUARDS.flatMap(({ section, key, strictest, effect }) => {
    const source = !valid.some(({ tree }) => valueAt(tree, [section, key]) !== undefined) && sourceOf(key)
    if (!source) return []
    Object.assign(settings, { [section]: { ...settings[section], [key]: strictest } })
    return `${source}: until "${section}.${key}" can be read, ${effect}.`
  })
}
