// The system's client brings the user's config, agent, jump hosts and known_hosts.
import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { lstatSync, mkdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { quote } from '../../../base/quote.js'
import { winnowHome } from '../../../config/home.js'
import type { Shell } from '../shell.js'

export interface SshOptions {
  /** As `ssh` takes it: `host`, `user@host`, or a name from the user's config. */
  host: string
  port?: number
  /** Further arguments for `ssh`, such as `['-i', key]`. They outrank Winnow's own. */
  args?: string[]
}

export interface SshShell extends Shell {
  /** Ends Winnow's shared connection once nothing uses it. Otherwise it ends by itself after an idle minute. */
  close(): Promise<void>
}

/** sshd refuses the 11th session on one connection. */
const MAX_SESSIONS = 8
/** A socket's path has at most 104 bytes on macOS, and ssh adds 17 while it makes one. */
const MAX_SOCKET_PATH = 86
const SSH_FAILED = 255
/** No prompt can be answered, and a dead link must not hang. The rest undoes config that is meant for a person. */
const OPTIONS = [
  'BatchMode=yes',
  'ServerAliveInterval=10',
  'ConnectTimeout=20',
  'ClearAllForwardings=yes',
  'RemoteCommand=none',
  'RequestTTY=no',
]

/** Whoever can reach the socket can use the connection, so its folder must be the user's alone. */
function isPrivateFolder(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const stats = lstatSync(folder)
    return stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0
  } catch {
    return false // Each command then connects anew.
  }
}

/** The options that share one connection among commands, and among runs of `winnow`. Windows has no such thing. */
function sharing(destination: string[]): string[] {
  if (process.platform === 'win32') return []
  const name = createHash('sha256')
    .update(JSON.stringify([winnowHome(), destination]))
    .digest('hex')
    .slice(0, 16)
  const folders = [join(winnowHome(), 'ssh'), ...[tmpdir(), '/tmp'].map((t) => join(t, `winnow-${process.getuid?.()}`))]
  const fits = (folder: string): boolean => Buffer.byteLength(join(folder, name)) <= MAX_SOCKET_PATH
  const folder = folders.find((each) => fits(each) && !/["%$\\]/.test(each) && isPrivateFolder(each))
  return folder ? ['ControlMaster=auto', 'ControlPersist=60', `ControlPath="${join(folder, name)}"`] : []
}

function ssh(args: string[], input: string | Uint8Array, signal?: AbortSignal): ReturnType<Shell['exec']> {
  return new Promise((resolve, reject) => {
    const child = spawn('ssh', args, { signal, windowsHide: true })
    const out: Buffer[] = []
    const err: Buffer[] = []
    child.stdout.on('data', (chunk) => out.push(chunk))
    child.stderr.on('data', (chunk) => err.push(chunk))
    child.stdin.on('error', () => {}).end(input) // The exit code tells why ssh did not read it.
    child.on('error', (error: NodeJS.ErrnoException) => {
      // The shared connection holds these pipes until the remote command ends, and they would keep this process alive.
      for (const stream of child.stdio) stream?.destroy()
      reject(error.code === 'ENOENT' ? new Error('ssh is not on PATH. Install an OpenSSH client.') : error)
    })
    child.on('close', (exitCode) => {
      const said = Buffer.concat(err).toString().trim()
      if (exitCode === SSH_FAILED) reject(new Error(said.slice(-400) || 'the SSH connection was lost'))
      else resolve({ exitCode, output: `${Buffer.concat(out)}${said}` })
    })
  })
}

/** Runs at most `most` tasks at once, in order of arrival. */
function limiter(most: number): <T>(task: () => Promise<T>) => Promise<T> {
  const waiting: (() => void)[] = []
  let running = 0
  return async (task) => {
    if (running >= most) await new Promise<void>((resolve) => waiting.push(resolve))
    else running++
    try {
      return await task()
    } finally {
      const next = waiting.shift()
      if (next) next()
      else running--
    }
  }
}

export function sshShell({ host, port, args = [] }: SshOptions): SshShell {
  if (typeof host !== 'string' || !/^[^-\s]\S*$/.test(host)) {
    throw new TypeError(`\`host\` must be a host name or user@host, but it is ${JSON.stringify(host)}.`)
  }
  const given = [...args, ...(port === undefined ? [] : ['-p', String(port)])]
  const shared = sharing([...given, host])
  const optionsWith = (more: string[]): string[] => [...given, ...[...OPTIONS, ...more].flatMap((each) => ['-o', each])]
  const inTurn = limiter(MAX_SESSIONS)

  /** A connection that the user has open is used first, since logging in may take a password or a second factor. */
  async function run(command: string, input: string | Uint8Array, signal?: AbortSignal): ReturnType<Shell['exec']> {
    const check = shared.length > 0 && ssh([...given, '-O', 'check', '--', host], '', signal).catch(() => undefined)
    const isOpen = check && (await check)?.exitCode === 0
    return ssh([...optionsWith(isOpen ? ['ControlMaster=no'] : shared), '--', host, command], input, signal)
  }

  return {
    // The script goes through stdin, so that the login shell, which may be fish or csh, never reads it.
    exec: (command, { signal }) => inTurn(() => run('sh', `{\n${command}\n} </dev/null\n`, signal)),
    async upload(path, bytes, options) {
      const { exitCode, output } = await inTurn(() => run(`cat > ${quote(path)}`, bytes, options?.signal))
      if (exitCode !== 0) throw new Error(output || `cat ended with ${exitCode}`)
    },
    async close() {
      // It fails if there is no connection left to end.
      if (shared.length > 0) await ssh([...optionsWith(shared), '-O', 'stop', '--', host], '').catch(() => {})
    },
  }
}
