// A bad key or value costs only itself: it is taken out of the layer that gave it, and the rest is checked again.
import type { $ZodIssue } from 'zod/v4/core'
import { type Layer, merge, tidy, valueAt } from './layers.js'
import { badValue, missingKey, unknownKey } from './problems.js'
import { type Settings, settingsSchema } from './schema.js'
import type { KeyPath } from './shape.js'

interface Fault {
  path: KeyPath
  message: () => string
}

const MAX_PROBLEMS = 20

function faultsOf(issue: $ZodIssue, tree: unknown, complete: boolean): Fault[] {
  const { path } = issue
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: () => unknownKey(path, key, valueAt(tree, [...path, key])),
    }))
  }
  const value = valueAt(tree, path)
  if (value === undefined) return complete ? [{ path: path.slice(0, -1), message: () => missingKey(path) }] : []
  return [{ path, message: () => badValue(issue, value) }]
}

/** Takes `path` out of the highest layer that has it, and returns that layer. */
function remove(layers: Layer[], path: KeyPath): Layer | undefined {
  const layer = layers.findLast(({ tree }) => valueAt(tree, path) !== undefined)
  if (layer && path.length === 0) layer.tree = {}
  else if (layer) Reflect.deleteProperty(valueAt(layer.tree, path.slice(0, -1)) as object, path.at(-1)!)
  return layer
}

const merged = (layers: Layer[]): unknown => layers.map(({ tree }) => tree).reduce(merge, {})

/** Takes out what is invalid, and says whether there was any. Only with all layers at hand can a key be missing. */
function prune(layers: Layer[], problems: string[], complete: boolean): boolean {
  const tree = merged(layers)
  const issues = settingsSchema.safeParse(tree).error?.issues ?? []
  const faults = issues.flatMap((issue) => faultsOf(issue, tree, complete))
  // One value may fail several checks. Messages quote values, so they are worded before anything is removed.
  const worded = [...new Map(faults.map((fault) => [fault.path.join('\0'), fault])).values()].map((fault, index) => ({
    path: fault.path,
    message: problems.length + index < MAX_PROBLEMS ? fault.message() : undefined,
  }))
  let removed = false
  for (const { path, message } of worded) {
    const layer = remove(layers, path)
    if (layer && message) problems.push(`${layer.name}: ${message}`)
    removed ||= layer !== undefined
  }
  for (const layer of layers) layer.tree = tidy(layer.tree)
  return removed
}

/** Merges `layers`, lowest first, and leaves in them only what is valid. */
export function validate(layers: Layer[]): { settings: Settings; problems: string[] } {
  const problems: string[] = []
  for (const layer of layers) prune([layer], problems, false)
  for (;;) {
    const { data: settings } = settingsSchema.safeParse(merged(layers))
    if (settings) return { settings, problems }
    if (!prune(layers, problems, true)) return { settings: settingsSchema.parse({}), problems }
  }
}
