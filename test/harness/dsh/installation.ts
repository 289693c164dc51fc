import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, delimiter, join } from 'node:path'
import { CACHE } from '../../../scripts/paths.js'
import { toolchain } from '../fixtures.js'
import { withLock } from '../lock.js'
import { freePort } from '../port.js'
import { runOk } from '../process.js'
import { packedTarball } from '../tarball.js'
import { DEFAULT_RELEASE, ensureRelease, type Release } from './releases.js'

export interface DshOptions {
  release?: Release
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
  release: Release
  profile: 'headless' | 'web'
  cwd: string
  winnowHome: string
  dshHome: string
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

/** The program and the arguments that run `dsh ARGS`. */
export function commandOf({ release, node, bin }: Dsh, args: string[]): [string, string[]] {
  return release === '0.1' ? [node, [bin, ...args]] : [bin, args]
}

/** `dsh plugin add` takes seconds, so it runs once for each tarball, release and profile, and is copied after that. */
async function makeProfile(dsh: Dsh, tarball: string | undefined): Promise<void> {
  const name = `${tarball ? basename(tarball, '.tgz') : 'stock'}-${dsh.release}-${dsh.profile}`
  const template = join(CACHE, 'dsh-profiles', name)
  const copy = (from: string, to: string): void => cpSync(from, to, { recursive: true, verbatimSymlinks: true })
  await withLock(name, async () => {
    if (existsSync(template)) return copy(template, dsh.profileDir)
    if (tarball) await dsh.plugin('add', tarball, '--prefer-offline')
    else await runOk(...commandOf(dsh, ['--profile', dsh.profile, '--dump-config']), dsh)
    copy(dsh.profileDir, `${template}.partial`)
    renameSync(`${template}.partial`, template)
  })
}

/** The same home, profile and installed plugins under 0.2, as a user has them after an upgrade. */
export async function upgraded(dsh: Dsh): Promise<Dsh> {
  const { bin, path } = await ensureRelease('0.2')
  return { ...dsh, release: '0.2', bin, env: { ...dsh.env, PATH: `${path}${delimiter}${dsh.env.PATH}` } }
}

export async function installDsh(options: DshOptions = {}): Promise<Dsh> {
  const { release = DEFAULT_RELEASE, profile = 'headless', winnow = true, settings } = options
  const program = await ensureRelease(release)
  const { node, path } = await toolchain()
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'winnow-dsh-')))
  const folder = (name: string): string => mkdirSync(join(scratch, name), { recursive: true }) ?? ''
  const [cwd, winnowHome, dshHome] = [options.cwd ?? folder('workspace'), folder('winnow'), folder('dsh')]
  const env = {
    PATH: `${program.path}${delimiter}${path}`,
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
  const dsh: Dsh = {
    release,
    profile,
    cwd,
    winnowHome,
    dshHome,
    profileDir: join(dshHome, 'profiles', profile),
    port: await freePort(),
    node,
    bin: program.bin,
    env,
    installEnv: { ...registryAccess(), ...env },
    async plugin(...args) {
      await runOk(...commandOf(dsh, ['plugin', '--profile', profile, ...args]), { cwd, env: dsh.installEnv })
    },
    dispose: () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }),
  }
  if (settings) writeFileSync(join(winnowHome, 'config.json'), JSON.stringify(settings))
  await makeProfile(dsh, winnow ? await packedTarball() : undefined)
  return dsh
}
