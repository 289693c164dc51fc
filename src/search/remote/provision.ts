import { randomBytes } from 'node:crypto'
import { quote } from '../../base/quote.js'
import { errorMessage } from '../../base/text.js'
import { fromBytePath } from '../select/byte-path.js'
import { buildFor, fetchBuild } from './builds.js'
import { type Channel, errorsOf, unavailable } from './channel.js'

/** 14 brought the regex syntax that the local engine reads, such as `\<` and `(?<name>…)`. */
const OLDEST_MAJOR = 14
const ADVICE = `Install ripgrep ${OLDEST_MAJOR} or later in the sandbox.`

/** What a sandbox can run. */
export interface Programs {
  /** The absolute path of a ripgrep. */
  rg: string
  /** The words that, followed by seconds, limit a program's time. Empty if it has no `timeout`. */
  timeout: string
}

export interface Provisioning {
  allowed(): boolean
  /** Winnow's home on the host. */
  home: string
}

/** `--foreground` keeps the program in the process group that a provider kills. BusyBox lacks it and needs none. */
const PROBE = `value home "\${HOME:-$(unset HOME; cd ~ && pwd)}"
field uname; uname -sm
field own; own=$(command -v rg) && case $own in (/*) "$own" --version;; esac; value path "$own"
field uploaded; "\${HOME:-$(unset HOME; cd ~ && pwd)}/.winnow/bin/rg" --version
for limit in 'timeout --foreground' timeout; do $limit 9 sh -c : && value timeout "$limit" && break; done`

function isRecent(version: string | undefined): boolean {
  return Number(/^ripgrep (\d+)\./m.exec(version ?? '')?.[1]) >= OLDEST_MAJOR
}

/** The binary takes its name only once it is whole and runs, so that workspaces can do this side by side. */
function installScript(temp: string, rg: string, sha256: string): string {
  return `temp=${quote(temp)}; rg=${quote(rg)}
[ -e "$temp" ] || { "$rg" --version >/dev/null; exit; }
sum=$(sha256sum <"$temp" || shasum -a 256 <"$temp") 2>/dev/null
case $sum in (''|${sha256}*) ;; (*) echo 'its SHA-256 checksum changed on the way' >&2; rm -f "$temp"; exit 1;; esac
chmod 755 "$temp" && "$temp" --version >/dev/null && mv -f "$temp" "$rg" || { rm -f "$temp"; exit 1; }`
}

async function upload(channel: Channel, uname: string, rg: string, home: string, signal: AbortSignal): Promise<void> {
  const build = buildFor(uname)
  if (!build) throw new Error(`there is no build for its platform (${uname || 'unknown'})`)
  const binary = await fetchBuild(build, home, signal)
  async function step(script: string, failure: string): Promise<void> {
    const answer = await channel.run(script, signal)
    if (answer.statuses.get('script') !== 0) throw new Error(`${failure}: ${errorsOf(answer)}`)
  }
  const folder = rg.slice(0, rg.lastIndexOf('/'))
  await step(`mkdir -p ${quote(folder)}`, `${folder} could not be made`)
  const temp = `${rg}.${randomBytes(6).toString('hex')}`
  await channel.upload(temp, binary, signal)
  await step(installScript(temp, rg, build.sha256), 'the uploaded copy is unusable')
}

/** Finds a recent ripgrep in the sandbox, or puts one there. */
export async function provision(channel: Channel, options: Provisioning, signal: AbortSignal): Promise<Programs> {
  const { fields } = await channel.run(PROBE, signal)
  const text = (name: string): string => fromBytePath(fields.get(name) ?? '')
  const timeout = text('timeout')
  if (isRecent(text('own'))) return { rg: text('path'), timeout }
  const rg = `${text('home').replace(/\/$/, '')}/.winnow/bin/rg`
  if (isRecent(text('uploaded'))) return { rg, timeout }

  const old = text('own').split('\n', 1)[0]
  const lack = old ? `the sandbox's rg is too old (${old})` : 'the sandbox has no ripgrep (rg)'
  if (!options.allowed())
    throw unavailable(`${lack}, and the setting remote.provision forbids uploading one. ${ADVICE}`)
  try {
    if (!text('home').startsWith('/')) throw new Error('it has no $HOME to hold one')
    await upload(channel, text('uname').trim(), rg, options.home, signal)
  } catch (error) {
    signal.throwIfAborted()
    const why = errorMessage(error).replace(/^Search is unavailable: |\.$/g, '')
    throw unavailable(`${lack}, and providing one failed: ${why}. ${ADVICE}`, error)
  }
  return { rg, timeout }
}
