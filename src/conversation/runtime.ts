import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Feature } from '../base/features.js'
import { errorMessage } from '../base/text.js'
import { winnowHome } from '../config/home.js'
import { loadSettings } from '../config/load.js'
import type { Settings } from '../config/schema.js'
import { type Ledger, openLedger } from '../store/ledger.js'
import { openRecallStore, type RecallStore } from '../store/recall.js'
import { cleanIfDue, withUpkeep } from '../store/upkeep.js'

export interface RuntimeOptions {
  /** `dsh`, `pi`, `mcp`, `claude`, `codex` or `cli`. */
  host: string
  /** The host's own plugin config. It is read at each use, so it may be a getter. */
  hostConfig?: unknown
  env?: NodeJS.ProcessEnv
  /** Where warnings go. By default, to stderr. */
  onWarning?: (message: string) => void
}

/** What every tool and command needs from the outside world. Each host makes one. */
export interface Runtime {
  readonly host: string
  readonly hostConfig: unknown
  readonly home: string
  readonly env: NodeJS.ProcessEnv
  readonly recall: RecallStore
  readonly ledger: Ledger
  /** The settings as they stand now. A change to `config.json` shows at once, in every host. */
  settings(): Settings
  enabled(feature: Feature): boolean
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
  const home = winnowHome(env)
  const warnings = new Map<string, string>()
  let loaded: { stamp: string; hostConfig: unknown; settings: Settings } | undefined

  function warn(message: string, cause?: unknown): void {
    if (warnings.has(message)) return
    const line = cause === undefined ? message : `${message}: ${errorMessage(cause)}`
    warnings.set(message, line)
    onWarning(line)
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

  return {
    host,
    get hostConfig() {
      return options.hostConfig
    },
    home,
    env,
    recall: withUpkeep(openRecallStore(home), upkeep),
    ledger: openLedger(home, host, (error) => warn('savings are not being recorded', error)),
    settings,
    enabled: (feature) => settings().features[feature],
    warn,
    warnings: () => [...warnings.values()],
  }
}
