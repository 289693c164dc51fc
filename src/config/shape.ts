// What the settings schema says about its own keys.
import type { $ZodType, $ZodTypes } from 'zod/v4/core'
import { settingsSchema } from './schema.js'

export type KeyPath = readonly PropertyKey[]

function definitionOf(schema: $ZodType): $ZodTypes['_zod']['def'] {
  const { def } = (schema as $ZodTypes)._zod
  if (def.type === 'pipe') return definitionOf(def.in)
  return 'innerType' in def ? definitionOf(def.innerType) : def
}

function childOf(schema: $ZodType | undefined, key: PropertyKey): $ZodType | undefined {
  const def = schema && definitionOf(schema)
  if (def?.type === 'object') return def.shape[String(key)]
  if (def?.type === 'record') return def.valueType
  return def?.type === 'array' ? def.element : undefined
}

/** The keys that the object at `path` may have. */
export function keysAt(path: KeyPath): string[] {
  const schema = path.reduce(childOf, settingsSchema)
  const def = schema && definitionOf(schema)
  return def?.type === 'object' ? Object.keys(def.shape) : []
}

/** Every setting, as in `search.index`. */
export function settingNames(path: string[] = []): string[] {
  const keys = keysAt(path)
  return keys.length === 0 && path.length > 1 ? [path.join('.')] : keys.flatMap((key) => settingNames([...path, key]))
}
