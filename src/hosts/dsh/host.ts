import type { Context } from '@deepseek-ai/cordis'
import type { Runtime } from '../../conversation/runtime.js'
import type { OwnTools } from './own-tools.js'
import type { Workspaces } from './workspaces.js'

/** What a feature gets when it is mounted. */
export interface DshHost {
  /** The feature's own context. What it registers here goes away with the feature. */
  ctx: Context
  runtime: Runtime
  ownTools: OwnTools
  workspaces: Workspaces
  /** False once the feature in the folder `name` has turned out not to work with this host. */
  works(name: string): boolean
}

/** What each `FOLDER/mount.ts` exports. */
export interface DshFeature {
  /** The services that must exist before `mount` runs. */
  needs: string[]
  /** Set if some profiles lack those services by design, so that their absence is not worth a warning. */
  optional?: boolean
  /**
   * Registers listeners. Throwing switches this feature off with one warning. Each listener checks
   * `runtime.enabled` when it fires, so that switches act at once, and leaves the call alone if its own code fails.
   */
  mount(host: DshHost): void
}
