import { type CatalogTool, createToolFinder, describeTool, type ToolFinder } from '../../catalog/index.js'
import type { Runtime } from '../../conversation/runtime.js'

/** The tools that one caller may call at this moment. A host makes one for each call; nothing holds on to it. */
export interface Catalog<T extends CatalogTool = CatalogTool> {
  deferred: readonly T[]
  declared?: readonly T[]
  /** A sentence on how to run a tool that was found. By default, with `tool_call`. */
  howToCall?: string
  /** Takes the place of the description with a JSON Schema. */
  describe?(tool: T): string
  /** What the system prompt would have said about the tool. Several tools may share one text. */
  guidance?(tool: T): string | undefined
  /** Sentences on what the catalog lacks, such as a server that failed, so that a partial answer never looks whole. */
  gaps?: readonly string[]
}

export function howToCall(catalog: Pick<Catalog, 'howToCall'>): string {
  return catalog.howToCall ?? 'Run them with tool_call.'
}

/** The tools in full, each followed by its guidance unless an earlier one had the same. */
export function describeAll<T extends CatalogTool>(tools: readonly T[], catalog: Catalog<T>): string {
  const given = new Set<string | undefined>([undefined, ''])
  const parts = tools.map((tool) => {
    const text = (catalog.describe ?? describeTool)(tool)
    const guidance = catalog.guidance?.(tool)
    if (given.has(guidance)) return text
    given.add(guidance)
    return `${text}\nGuidance: ${guidance}`
  })
  return parts.join('\n\n')
}

const finders = new WeakMap<Runtime, ToolFinder>()

/** One finder for each runtime, so that searches and guesses share their indexes. */
export function finderOf(runtime: Runtime): ToolFinder {
  const { home, env, warn } = runtime
  const finder = finders.get(runtime) ?? createToolFinder({ home, env, warn, settings: () => runtime.settings().defer })
  finders.set(runtime, finder)
  return finder
}
