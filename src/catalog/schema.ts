import { isRecord } from './types.js'

const DEFINITION_KEYS = ['$defs', 'definitions']

function referencesIn(node: unknown): string[] {
  const json = JSON.stringify(node) ?? ''
  return [...json.matchAll(/"\$(?:ref|dynamicRef)":("(?:[^"\\]|\\.)*")/g)].map(([, text]) => JSON.parse(text!))
}

/** The definitions that `body` leads to, as `$defs/name`, or `undefined` if a reference cannot be followed. */
function usedDefinitions(body: unknown, schema: Record<string, unknown>): Set<string> | undefined {
  const used = new Set<string>()
  const pending = new Set(referencesIn(body))
  for (const reference of pending) {
    const [start, key = '', name = ''] = reference.split('/')
    if (start !== '#') return undefined
    if (!DEFINITION_KEYS.includes(key)) continue
    const table = schema[key]
    if (!isRecord(table) || !Object.hasOwn(table, name)) return undefined
    used.add(`${key}/${name}`)
    for (const further of referencesIn(table[name])) pending.add(further)
  }
  return used
}

/** The same schema without `$schema` and without the definitions that nothing refers to. */
export function pruneSchema(schema: unknown): Record<string, unknown> {
  if (!isRecord(schema)) return { type: 'object' }
  const { $schema: _dialect, ...whole } = schema
  const body = Object.fromEntries(Object.entries(whole).filter(([key]) => !DEFINITION_KEYS.includes(key)))
  const used = usedDefinitions(body, schema)
  if (!used) return whole
  for (const key of DEFINITION_KEYS) {
    const kept = Object.entries(schema[key] ?? {}).filter(([name]) => used.has(`${key}/${name}`))
    if (kept.length > 0) body[key] = Object.fromEntries(kept)
  }
  return body
}
