import type { Context } from '@deepseek-ai/cordis'
import { createRuntime, type Runtime } from '../../tools/runtime.js'
import { userEnvironment } from './environment.js'
import type { DshFeature, DshHost } from './host.js'
import { createOwnTools } from './own-tools.js'

/** In the order of mounting. Each loads on its own, so that a host package that is missing costs one feature. */
const FEATURES = [
  'recall',
  'search',
  'files',
  'rewrite',
  'condense',
  'defer',
  'pins',
  'compaction',
  'skills',
  'commands',
  'web',
]

const switchedOff = (name: string): string => `${name} is off, because it cannot work with this version of DSH`

async function load(name: string, runtime: Runtime): Promise<DshFeature | undefined> {
  try {
    return await import(`./${name}/mount.ts`)
  } catch (error) {
    if (!String(error).includes('Module not found in bundle')) runtime.warn(switchedOff(name), error)
    return undefined
  }
}

function mountFeature(name: string, feature: DshFeature, host: DshHost): void {
  let started = false
  host.ctx.inject(feature.needs, (ctx) => {
    started = true
    try {
      feature.mount({ ...host, ctx })
    } catch (error) {
      host.runtime.warn(switchedOff(name), error)
      void ctx.fiber.dispose()
    }
  })
  if (feature.optional) return
  // By the time a conversation does anything, every service that will come has come.
  const stop = host.ctx.on('session/event', () => {
    stop()
    const missing = feature.needs.filter((service) => !host.ctx.get(service))
    if (!started) host.runtime.warn(switchedOff(name), `no service ${missing.join(', ')}`)
  })
}

export async function mountWinnow(context: unknown, hostConfig: unknown): Promise<void> {
  const ctx = context as Context
  const runtime = createRuntime({ host: 'dsh', hostConfig, env: userEnvironment(ctx) })
  const features = await Promise.all(FEATURES.map(async (name) => ({ name, feature: await load(name, runtime) })))
  const host = { ctx, runtime, ownTools: createOwnTools(ctx, runtime) }
  for (const { name, feature } of features) if (feature) mountFeature(name, feature, host)
}
