import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { CACHE } from '../../../scripts/paths.js'
import { ensureFixture, toolchain } from '../fixtures.js'
import { freePort } from '../port.js'
import { runOk } from '../process.js'
import { packedTarball } from '../tarball.js'

export interface DshOptions {
  profile?: 'headless' | 'web'
  /** `false` leaves the host stock. */
  winnow?: boolean
  /** The content of Winnow's `config.json`. */
  settings?: object
  /** The workspace. By default, an empty folder. */
  cwd?: string
}

/** The real DSH with a scratch home. Conversations played on one installation can resume each other. */
export interface Dsh {
  profile: 'headless' | 'web'
  cwd: string
  winnowHome: string
  profileDir: string
  /** The web profile names its address in the system prompt, so every start of one installation uses one port. */
  port: number
  node: string
  bin: string
  /** A clean environment: scratch folders, a dummy key, no telemetry. */
  env: NodeJS.ProcessEnv
  /** `env` plus what pnpm needs to reach the user's registry. */
  installEnv: NodeJS.ProcessEnv
  /** Runs `dsh plugin`, as in `plugin('remove', 'agent-winnow')`. */
  plugin(...args: string[]): Promise<void>
  dispose(): void
}

function registryAccess(): NodeJS.ProcessEnv {
  const wanted = /^(npm_config_(registry|cafile)|(https?|no)_proxy|node_extra_ca_certs|ssl_cert_(file|dir))$/i
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([key]) => wanted.test(key))),
    npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
    XDG_DATA_HOME: join(CACHE, 'pnpm-data'),
    XDG_CACHE_HOME: join(CACHE, 'pnpm-cache'),
  }
}

export async function installDsh(options: DshOptions = {}): Promise<Dsh> {
  const { profile = 'headless', winnow = true, settings } = options
  const modules = join(await ensureFixture('dsh'), 'node_modules')
  const bin = join(modules, '@deepseek-ai/dsh/lib/bin.js')
  const { node, path } = await toolchain()
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'winnow-dsh-')))
  const folder = (name: string): string => mkdirSync(join(scratch, name), { recursive: true }) ?? ''
  const [cwd, winnowHome, dshHome] = [options.cwd ?? folder('workspace'), folder('winnow'), folder('dsh')]
  const env = {
    PATH: `${path}${delimiter}${join(modules, '.bin')}`,
    LANG: 'C.UTF-8',
    HOME: folder('home'),
    TMPDIR: folder('tmp'),
    WINNOW_HOME: winnowHome,
    DSH_HOME: dshHome,
    DSH_AGENTS_HOME: join(dshHome, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'scripted',
    NODE_COMPILE_CACHE: join(CACHE, 'node'),
  }
  const installEnv = { ...registryAccess(), ...env }
  const profileDir = join(dshHome, 'profiles', profile)
  const plugin = async (...args: string[]): Promise<void> => {
    await runOk(node, [bin, 'plugin', '--profile', profile, ...args], { cwd, env: installEnv })
  }

  if (settings) writeFileSync(join(winnowHome, 'config.json'), JSON.stringify(settings))
  if (winnow) await plugin('add', await packedTarball(), '--prefer-offline')
  if (!existsSync(profileDir)) await runOk(node, [bin, '--profile', profile, '--dump-config'], { cwd, env })
  const dispose = (): void => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
  return { profile, cwd, winnowHome, profileDir, port: await freePort(), node, bin, env, installEnv, plugin, dispose }
}
