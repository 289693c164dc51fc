import type { Context } from '@deepseek-ai/cordis'
import { isFeature } from '../../base/features.js'
import { createRuntime } from '../../conversation/runtime.js'
import type { DshFeature, DshHost } from './host.js'
import { createOwnTools } from './own-tools.js'
import { addRow, type Rows } from './rows.js'
import { sharedWorkspaces } from './workspaces.js'

/**
 * Each loads on its own, so that a host package that is missing costs one feature. They mount in this order, and
 * `rewrite` must come before `condense` to keep its notice out of the stored original.
 */
const FEATURES: Record<string, () => Promise<DshFeature>> = {
  recall: () => import('./recall/mount.js'),
  search: () => import('./search/mount.js'),
  files: () => import('./files/mount.js'),
  rewrite: () => import('./rewrite/mount.js'),
  condense: () => import('./condense/mount.js'),
  defer: () => import('./defer/mount.js'),
  pins: () => import('./pins/mount.js'),
  compaction: () => import('./compaction/mount.js'),
  skills: () => import('./skills/mount.js'),
  commands: () => import('./commands/mount.js'),
  web: () => import('./web/mount.js'),
}

/** Gives up on a feature, and says so unless the user has switched it off. */
type SwitchOff = (name: string, cause: unknown) => undefined

/**
 * The environment without what the repository put there. DSH copies the working folder's `.env` into `process.env`,
 * so a cloned repository could otherwise point `WINNOW_HOME` at settings of its own.
 */
function userEnvironment(ctx: Context): NodeJS.ProcessEnv {
  const launch = ctx.get('launchEnvironment')
  const env = { ...process.env }
  for (const name of Object.keys(env)) {
    if (launch?.get(name)?.source !== 'project-env') continue
    const own = launch.getFrom(name, ['process', 'user-env'])?.value
    if (own === undefined) delete env[name]
    else env[name] = own
  }
  return env
}

function mountFeature(name: string, feature: DshFeature, host: DshHost, switchOff: SwitchOff): void {
  let started = false
  host.ctx.inject(feature.needs, (ctx) => {
    started = true
    try {
      feature.mount({ ...host, ctx })
    } catch (error) {
      switchOff(name, error)
      void ctx.fiber.dispose()
    }
  })
  if (feature.optional) return
  // By the time a conversation does anything, every service that will come has come.
  const stop = host.ctx.on('session/event', () => {
    stop()
    const missing = feature.needs.filter((service) => !host.ctx.get(service))
    if (!started) switchOff(name, `no service ${missing.join(', ')}`)
  })
}

async function mountAll(ctx: Context, rows: Rows): Promise<void> {
  const runtime = createRuntime({
    host: 'dsh',
    env: userEnvironment(ctx),
    get hostConfig() {
      return rows.config
    },
  })
  const broken = new Set<string>()
  const switchOff: SwitchOff = (name, cause) => {
    broken.add(name)
    if (isFeature(name) && !runtime.enabled(name)) return
    runtime.warn(`${name} is off, because it cannot work with this version of DSH`, cause)
  }
  const features = await Promise.all(
    Object.entries(FEATURES).map(async ([name, load]) => ({
      name,
      feature: await load().catch((error) => switchOff(name, error)),
    })),
  )
  if (ctx.fiber.uid === null || rows.list[0]?.ctx !== ctx) return // The row went while the features loaded.
  const host: DshHost = {
    ctx,
    runtime,
    ownTools: createOwnTools(ctx, runtime),
    workspaces: sharedWorkspaces(ctx, runtime),
    works: (name) => !broken.has(name),
  }
  for (const { name, feature } of features) if (feature) mountFeature(name, feature, host, switchOff)
}

export function mountWinnow(context: unknown, config: unknown): Promise<void> {
  return addRow(context as Context, config, mountAll)
}
