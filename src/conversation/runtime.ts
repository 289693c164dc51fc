import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Feature } from '../base/features.js'
import { errorMessage } from '../base/text.js'
import { winnowHome } from '../config/home.js'
import { loadSettings } from '../config/load.js'
import type { Settings } from '../config/schema.js'
import type { ConversationSavings } from '../store/ledger/follow.js'
import { type Ledger, openLedger } from '../store/ledger.js'
import { openRecallStore, type RecallStore } from '../store/recall.js'
import { cleanIfDue, withUpkeep } from '../store/upkeep.js'
import { Conversation } from './conversation.js'
import { Seen } from './seen.js'
import type { Seam } from './types.js'

/** Conversations whose context is kept track of at once. One that drops out is shown its lines again. */
const MAX_CONVERSATIONS = 16
/** The features that leave something out, and so need the model to have recall. */
const SHORTENING: Feature[] = ['condense', 'dedupe', 'tidy', 'evict']

export type { ConversationSavings }

export interface RuntimeOptions {
  /** The name under which savings are counted, such as `dsh`, `claude` or `cli`. */
  host: string
  /** Where Winnow keeps its files. By default `WINNOW_HOME`, or the user's state folder. */
  home?: string | undefined
  /** The host's own plugin config. It is read at each use, so it may be a getter. */
  hostConfig?: unknown
  env?: NodeJS.ProcessEnv
  /** Where warnings go. By default, to stderr. */
  onWarning?: (message: string) => void
}

/** Winnow in one process: the settings, the store, the ledger and the conversations. Each host makes one. */
export interface Runtime {
  readonly host: string
  readonly hostConfig: unknown
  readonly home: string
  readonly env: NodeJS.ProcessEnv
  /** Not for adapters and tools, which go through `conversation`. */
  readonly recall: RecallStore
  readonly ledger: Ledger
  /** The settings as they stand now. A change to `config.json` shows at once, in every host. */
  settings(): Settings
  enabled(feature: Feature): boolean
  /** Whether a conversation that starts now gets the recall tool. One that has begun keeps the tools that it has. */
  needsRecall(): boolean
  /** Cheap, so a host may ask at each call. Without an id, calls are counted but belong to no conversation. */
  conversation(id: string | undefined, seam?: Seam): Conversation
  /** For a pill or a status line. Each call reads only what was counted since the last. */
  savings(conversation: string): Promise<ConversationSavings>
  /** Tells the user about a fault that Winnow worked around, once for each `message`. */
  warn(message: string, cause?: unknown): void
  /** Every warning so far. */
  warnings(): string[]
}

function fileStamp(path: string): string {
  try {
    const stat = statSync(path, { throwIfNoEntry: false })
    return stat ? `${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}` : 'absent'
  } catch {
    return 'unreadable' // loadSettings reports why.
  }
}

export function createRuntime(options: RuntimeOptions): Runtime {
  const { host, env = process.env, onWarning = (line) => console.error(`winnow: ${line}`) } = options
  const home = winnowHome(options.home ? { WINNOW_HOME: options.home } : env)
  const warnings = new Map<string, string>()
  let loaded: { stamp: string; hostConfig: unknown; settings: Settings } | undefined

  function warn(message: string, cause?: unknown): void {
    if (warnings.has(message)) return
    const line = cause === undefined ? message : `${message}: ${errorMessage(cause)}`
    warnings.set(message, line)
    try {
      onWarning(line)
    } catch {
      // A listener's fault must not reach the call that was being served. `warnings()` still has the line.
    }
  }

  function settings(): Settings {
    const stamp = fileStamp(join(home, 'config.json'))
    const { hostConfig } = options
    if (loaded?.stamp !== stamp || loaded.hostConfig !== hostConfig) {
      const result = loadSettings({ home, hostConfig, env })
      loaded = { stamp, hostConfig, settings: result.settings }
      for (const problem of result.problems) warn(problem)
    }
    return loaded.settings
  }

  function upkeep(): void {
    cleanIfDue(home, settings().store).catch((error) => warn('old originals could not be removed', error))
  }

  /** The most recently used comes last. */
  const contexts = new Map<string, Seen>()
  function seenIn(id: string | undefined, { history, remember }: Seam): Seen {
    const seen = (id !== undefined && contexts.get(id)) || new Seen()
    if (id === undefined || !(history || remember)) return seen
    contexts.delete(id)
    contexts.set(id, seen)
    if (contexts.size > MAX_CONVERSATIONS) contexts.delete(contexts.keys().next().value!)
    return seen
  }

  let following: Promise<Runtime['savings']> | undefined
  async function savings(conversation: string): Promise<ConversationSavings> {
    following ??= import('../store/ledger/follow.js').then(({ followSavings }) => followSavings(home))
    return (await following)(conversation)
  }

  const enabled = (feature: Feature): boolean => settings().features[feature]
  const runtime: Runtime = {
    host,
    get hostConfig() {
      return options.hostConfig
    },
    home,
    env,
    recall: withUpkeep(openRecallStore(home), upkeep),
    ledger: openLedger(home, host, (error) => warn('savings are not being recorded', error)),
    settings,
    enabled,
    needsRecall: () => SHORTENING.some(enabled),
    conversation: (id, seam = {}) => new Conversation(runtime, id, seam, seenIn(id, seam)),
    savings,
    warn,
    warnings: () => [...warnings.values()],
  }
  return runtime
}
