import { type Plan, planRewrite } from '../rewrite/index.js'
import { rtkProposal } from './rtk.js'
import type { Runtime } from './runtime.js'

/** How `command` would run under the settings as they stand. It runs nothing but `rtk rewrite`. */
export async function planFor(runtime: Runtime, command: string, needsApproval = false): Promise<Plan> {
  if (!runtime.enabled('rewrite')) return { reasons: ['the rewrite feature is off'] }
  const { env } = runtime
  const settings = runtime.settings().rewrite
  const askRtk = runtime.enabled('rtk') && settings.rtk ? (text: string) => rtkProposal(text, env) : undefined
  // The shell also inherits what a repository's `.env` has set, which `runtime.env` leaves out.
  return planRewrite(command, { settings, env: { ...env, ...process.env }, needsApproval, askRtk })
}
