import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { ensureFixture, toolchain } from '../../harness/fixtures.js'
import { startCloudStandIn } from './cloud-stand-in.js'

/** A provider's real SDK and Winnow's adapter for it, in a process of their own, since the SDKs need a newer Node. */
export async function cloudShell(provider: string, env) {
  const standIn = await startCloudStandIn(env)
  const child = fork(join(await ensureFixture('sandboxes'), 'adapter.js'), [provider, standIn.origin], {
    execPath: (await toolchain()).node,
    execArgv: [],
    env: { HOME: env.HOME, DO_NOT_TRACK: '1', VERCEL_TELEMETRY_DISABLED: '1' },
  })
  const pending = new Map()
  let next = 0
  child.on('message', ({ id, result, error }) => pending.get(id)?.(error ? Promise.reject(new Error(error)) : result))
  const ended = once(child, 'exit').then(() => Promise.reject(new Error(`The ${provider} SDK's process ended.`)))
  const call = (message) =>
    Promise.race([
      ended,
      new Promise((resolve) => {
        pending.set(++next, resolve)
        child.send({ id: next, ...message })
      }),
    ])
  await Promise.race([once(child, 'message'), ended])
  return {
    exec: (command, { timeoutMs }) => call({ command, timeoutMs }),
    upload: (path, bytes) => call({ path, base64: Buffer.from(bytes).toString('base64') }),
    stop() {
      child.kill()
      standIn.stop()
    },
  }
}
