import { folded, paragraphs } from '../base/columns.js'
import { MIN_BYTES } from '../condense/index.js'
import type { Settings } from '../config/schema.js'
import type { CommandContext, Report, ToolLists } from './types.js'

function listed(title: string, names: readonly string[]): string[] {
  return names.length > 0 ? [`${title} (${names.length})`, ...folded(names)] : []
}

export const NO_RECALL = 'this conversation has no recall tool, as in Minimal mode, so nothing may be left out'

export function lacksRecall(lists: ToolLists | undefined): boolean {
  return lists !== undefined && ![...lists.declared, ...lists.deferred].includes('recall')
}

function condensedLines({ features, condense }: Settings, lists: ToolLists | undefined): string[] {
  if (!features.condense) return ['Condensed', '  Nothing: condense is off.']
  if (lacksRecall(lists)) return ['Condensed', `  Nothing: ${NO_RECALL}.`]
  return [
    'Condensed',
    `  The output of any command or background job from ${MIN_BYTES / 1024} KB, and of MCP tools from 8 KB.`,
    '  What a command was asked for, such as a file or search hits, is cut only if it is a flood.',
    ...listed('Excluded by your settings', condense.exclude),
    ...listed('Your filters', Object.keys(condense.filters)),
  ]
}

function losslessLines({ features }: Settings, lists: ToolLists | undefined): string[] {
  const lines = [
    ...(features.dedupe ? ['  dedupe: lines that are still in the context become a pointer to them.'] : []),
    ...(features.tidy ? ['  tidy: fewer line numbers, hits grouped under their file, and compact JSON.'] : []),
  ]
  return lines.length > 0 && !lacksRecall(lists) ? ['Said more briefly, with nothing lost', ...lines] : []
}

function headline({ features }: Settings, lists: ToolLists | undefined): string {
  const condensing = features.condense && !lacksRecall(lists) ? 'Output is condensed' : 'Output is not condensed'
  if (!lists) return `${condensing}; deferral is ${features.defer ? 'on' : 'off'}.`
  return `${condensing}; ${lists.declared.length} tools are declared and ${lists.deferred.length} deferred.`
}

export async function run({ runtime, tools }: CommandContext): Promise<Report> {
  const settings = runtime.settings()
  const lists = tools?.()
  const note = lists ? lists.note : 'The lists of tools belong to a conversation: type "/winnow tools" in one.'
  const lines = paragraphs(
    [headline(settings, lists)],
    condensedLines(settings, lists),
    losslessLines(settings, lists),
    listed('Declared', lists?.declared ?? []),
    listed('Deferred, found with tool_search', lists?.deferred ?? []),
    note ? [note] : [],
  )
  const { exclude, filters } = settings.condense
  const condensed = {
    enabled: settings.features.condense && !lacksRecall(lists),
    minBytes: MIN_BYTES,
    exclude,
    filters: Object.keys(filters),
  }
  return { lines, data: { condensed, declared: lists?.declared ?? null, deferred: lists?.deferred ?? null } }
}
