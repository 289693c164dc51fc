import { posix } from 'node:path'
import { quote } from '../../base/quote.js'
import { winnowHome } from '../../config/home.js'
import { loadSettings } from '../../config/load.js'
import { checkFind } from '../listing/find-query.js'
import { checkLs } from '../listing/ls-query.js'
import { compilePattern } from '../pattern/compile.js'
import { checkCount, checkFlag, checkGlob, checkGrep } from '../query.js'
import { RunningQueries } from '../running.js'
import { fromBytePath } from '../select/byte-path.js'
import type { Boundary } from '../tree/place.js'
import { notFound } from '../tree/place.js'
import type {
  FindQuery,
  GlobQuery,
  GrepQuery,
  GrepResult,
  LsQuery,
  LsResult,
  PathsResult,
  Workspace,
  WorkspaceOptions,
  WorkspaceStatus,
} from '../types.js'
import { Channel } from './channel.js'
import type { Answer } from './frame.js'
import { remoteGrep } from './grep.js'
import { remoteFind, remoteGlob, remoteLs } from './listings.js'
import { checkOutcome, ripgrepIsGone } from './outcome.js'
import { type Programs, type Provisioning, provision } from './provision.js'
import { locateScript, type RemoteQuery, readPlace } from './scripts.js'
import type { Shell } from './shell.js'

export interface RemoteOptions extends WorkspaceOptions {
  /** `root` is a path in this shell's filesystem: absolute, from `~`, or from where its commands start. */
  shell: Shell
  /** Whether ripgrep may be uploaded to a sandbox that has none. By default, the setting `remote.provision`. */
  provision?: boolean
  /** How long one command may take. By default, the setting `remote.timeoutSeconds`. */
  timeoutMs?: number
}

/** Five of these must fit in a timer. */
const MAX_TIMEOUT_MS = 86_400_000

/** Runs ripgrep inside a sandbox. A query is one command, once a ripgrep has been found. */
class RemoteWorkspace implements Workspace {
  readonly root: string
  private readonly queries = new RunningQueries()
  private programs: Promise<Programs> | undefined

  constructor(
    private readonly channel: Channel,
    private readonly boundary: Boundary,
    private readonly provisioning: Provisioning,
  ) {
    this.root = boundary.root
  }

  grep(query: GrepQuery): Promise<GrepResult> {
    return this.search(query)
  }

  async *grepStream(query: GrepQuery): AsyncGenerator<GrepResult> {
    yield this.search(query, Infinity)
  }

  async glob(query: GlobQuery): Promise<PathsResult> {
    const checked = checkGlob(query, this.boundary)
    return this.queries.run(checked.signal, (signal) => this.withRipgrep(remoteGlob(checked), signal))
  }

  async find(query: FindQuery): Promise<PathsResult> {
    const checked = checkFind(query, this.boundary)
    return this.queries.run(checked.signal, (signal) => this.withRipgrep(remoteFind(checked), signal))
  }

  async ls(query: LsQuery = {}): Promise<LsResult> {
    const checked = checkLs(query, this.boundary)
    const listing = remoteLs(checked)
    return this.queries.run(checked.signal, async (signal) => this.read(listing, await this.ask(listing, '', signal)))
  }

  async ready(): Promise<void> {
    await this.queries.run(undefined, (signal) => this.withRipgrep({ path: undefined, script: '', read() {} }, signal))
  }

  status(): WorkspaceStatus {
    return { engine: 'remote', index: 'off', freshness: 'scan', files: 0, textBytes: 0, indexBytes: 0, cacheBytes: 0 }
  }

  async close(): Promise<void> {
    this.queries.close()
  }

  private async search(query: GrepQuery, defaultLimit?: number): Promise<GrepResult> {
    const checked = checkGrep(query, this.boundary, defaultLimit)
    const shownLength = checkCount('shownLength', query.shownLength, Infinity)
    return this.queries.run(checked.signal, async (signal) => {
      compilePattern(checked.pattern) // A bad pattern costs no round trip, and gets the local engine's message.
      return this.withRipgrep(remoteGrep(checked, shownLength), signal)
    })
  }

  /** Concurrent queries share one probe, which outlives an abort of any of them. A failure is not remembered. */
  private probe(): Promise<Programs> {
    this.programs ??= this.queries
      .run(undefined, (signal) => provision(this.channel, this.provisioning, signal))
      .catch((error) => {
        this.programs = undefined
        throw error
      })
    return this.programs
  }

  private async withRipgrep<T>(query: RemoteQuery<T>, signal: AbortSignal, mayProbeAgain = true): Promise<T> {
    const probe = this.probe()
    const { rg, timeout } = await probe
    const limit = timeout && `${timeout} ${Math.ceil(this.channel.timeoutMs / 1000)}`
    const answer = await this.ask(query, `rg=${quote(rg)}; limit=${quote(limit)}; flags=`, signal)
    if (!ripgrepIsGone(answer) || !mayProbeAgain) return this.read(query, answer)
    // The sandbox was reset, or ripgrep removed.
    if (this.programs === probe) this.programs = undefined
    return this.withRipgrep(query, signal, false)
  }

  private ask({ path, script }: RemoteQuery<unknown>, settings: string, signal: AbortSignal): Promise<Answer> {
    if (path?.includes('\0')) throw notFound(path)
    return this.channel.run(`${settings}\n${locateScript(this.boundary, path)}\n${script}`, signal)
  }

  private read<T>(query: RemoteQuery<T>, answer: Answer): T {
    checkOutcome(answer, this.channel.timeoutMs)
    return query.read(answer, readPlace(answer, this.boundary, query.path))
  }
}

/** Only a root that is not absolute costs a command. */
async function absoluteRoot(channel: Channel, root: string): Promise<string> {
  if (root.includes('\0')) throw notFound(root)
  if (root.startsWith('/')) return posix.resolve(root)
  const folder = /^~(\/|$)/.test(root) ? `~/${quote(root.slice(2))}` : quote(`./${root}`)
  const { fields } = await channel.run(`cd ${folder} && value root "$PWD"`, new AbortController().signal)
  const found = fields.get('root')
  if (found === undefined) throw notFound(root)
  return fromBytePath(found)
}

export async function openRemote(options: RemoteOptions): Promise<Workspace> {
  const { shell, deny = [], allowOutsideRoot = false } = options
  if (typeof shell?.exec !== 'function') throw new TypeError('`shell` must be an object with exec and upload methods.')
  checkFlag('provision', options.provision)
  const home = winnowHome()
  const settings = (): { provision: boolean; timeoutSeconds: number } =>
    loadSettings({ home, env: process.env }).settings.remote
  const timeoutMs = checkCount('timeoutMs', options.timeoutMs, 0) || settings().timeoutSeconds * 1000
  const channel = new Channel(shell, Math.min(timeoutMs, MAX_TIMEOUT_MS))
  const boundary = { root: await absoluteRoot(channel, options.root), deny, allowOutsideRoot }
  return new RemoteWorkspace(channel, boundary, { home, allowed: () => options.provision ?? settings().provision })
}
