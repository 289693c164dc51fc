import { isFeature } from '../base/features.js'
import type { KeyPath } from './shape.js'

export type Tree = Record<string, unknown>

/** One source of settings. */
export interface Layer {
  /** How a message names it. */
  name: string
  tree: Tree
}

/** Far deeper than the schema, so that only what is invalid anyway is cut. */
const MAX_DEPTH = 16

export function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** A plain copy without nulls, which mean "not set", and without the holes that `delete` leaves in a list. */
export function tidy<T>(value: T, depth = 0): T {
  if (typeof value === 'bigint') return Number(value) as T
  if (typeof value !== 'object' || value === null) return value
  if (depth > MAX_DEPTH) return {} as T
  if (Array.isArray(value)) return value.filter((item) => item != null).map((item) => tidy(item, depth + 1)) as T
  const entries = Object.entries(value).filter(([key, item]) => item != null && key !== '__proto__')
  return Object.fromEntries(entries.map(([key, item]) => [key, tidy(item, depth + 1)])) as T
}

/** Whether a top-level entry is the short form of a switch, as in `{"find": true}`. */
function isShortSwitch([key, value]: [string, unknown], sections: readonly string[]): boolean {
  return isFeature(key) && (typeof value === 'boolean' || !sections.includes(key))
}

/** Splits off the switches in their short form as a lower layer, so that the long form wins. */
export function expandSwitches({ $schema: _forEditors, ...tree }: Tree, sections: readonly string[]): Tree[] {
  const entries = Object.entries(tree)
  const short = entries.filter((entry) => isShortSwitch(entry, sections))
  const rest = entries.filter((entry) => !short.includes(entry))
  const trees = [
    short.length > 0 && { features: Object.fromEntries(short) },
    rest.length > 0 && Object.fromEntries(rest),
  ]
  return trees.filter((part) => part !== false)
}

/** Objects merge key by key. Anything else, a list included, replaces what was there. */
export function merge(base: unknown, layer: unknown): unknown {
  if (!isTree(base) || !isTree(layer)) return layer
  const merged = Object.entries(layer).map(([key, value]) => [key, merge(valueAt(base, [key]), value)])
  return { ...base, ...Object.fromEntries(merged) }
}

export function valueAt(tree: unknown, path: KeyPath): unknown {
  const step = (node: unknown, key: PropertyKey): unknown =>
    typeof node === 'object' && node !== null && Object.hasOwn(node, key) ? Reflect.get(node, key) : undefined
  return path.reduce(step, tree)
}
