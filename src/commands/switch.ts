import { FEATURES, type Feature, isFeature } from '../base/features.js'
import { suggest } from '../base/nearest.js'
import { DISABLE_VARIABLE, loadSettings } from '../config/load.js'
import { saveSwitches } from '../config/save.js'
import type { CommandContext, Report, WinnowCommand } from './types.js'

const WAITS = 'This waits for the next conversation, because a change to the tool list would cost the cached history.'

/** The tools that come and go with a feature, which a running conversation keeps as they are. */
const OWN_TOOLS: Partial<Record<Feature, string>> = {
  condense: 'recall',
  dedupe: 'recall',
  tidy: 'recall',
  evict: 'recall',
  pins: 'rule_pin',
  find: 'find',
  ls: 'ls',
}

function timing({ tools, runtime }: CommandContext, feature: Feature, on: boolean): string | undefined {
  const lists = tools?.()
  // Pi has grep only if Winnow or the user turns it on.
  const tool = feature === 'search' && runtime.host === 'pi' ? 'grep' : OWN_TOOLS[feature]
  const has = lists && tool && [...lists.declared, ...lists.deferred].includes(tool)
  if (feature === 'defer' || feature === 'find' || feature === 'ls') return WAITS
  if (feature === 'pins') return 'The tools rule_pin and state_write follow from the next conversation.'
  if (!tool || !on || has) return undefined
  return `A conversation that began without the ${tool} tool cannot gain it, so there this waits for the next conversation.`
}

function parseFeatures(words: string[], usage: string): Feature[] {
  const names = words.flatMap((word) => word.toLowerCase().split(',')).filter(Boolean)
  if (names.length === 0) throw new Error(`Name a feature, as in "${usage} ui". The features: ${FEATURES.join(', ')}.`)
  const unknown = names.find((name) => !isFeature(name))
  if (unknown === 'all') throw new Error(`Name each feature. To switch everything off, set ${DISABLE_VARIABLE}=all.`)
  if (unknown) throw new Error(`"${unknown}" is not a feature. ${suggest(unknown, FEATURES)}`)
  return [...new Set(names.filter(isFeature))]
}

async function setSwitches(context: CommandContext, words: string[], on: boolean): Promise<Report> {
  const { runtime, prefix } = context
  const [state, opposite] = on ? ['on', 'off'] : ['off', 'on']
  const features = parseFeatures(words, `${prefix} ${state}`)
  await saveSwitches(runtime.home, features, on)

  const { settings, setBy } = loadSettings(runtime)
  const changes = features.map((feature) => {
    const overriddenBy = settings.features[feature] === on ? undefined : setBy[feature]
    const note = overriddenBy ? undefined : timing(context, feature, on)
    return { feature, saved: on, enabled: settings.features[feature], overriddenBy, note }
  })
  const lines = changes.map(({ feature, overriddenBy, note }) =>
    overriddenBy
      ? `${feature} is saved as ${state}, but stays ${opposite} here because ${overriddenBy} overrides that. Remove it there.`
      : [`${feature} is ${state}.`, note].filter(Boolean).join(' '),
  )
  return { lines, data: { changes } }
}

export const on: WinnowCommand = { takesWords: true, run: (context, { words }) => setSwitches(context, words, true) }
export const off: WinnowCommand = { takesWords: true, run: (context, { words }) => setSwitches(context, words, false) }
