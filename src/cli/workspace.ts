import { type OpenOptions, openWorkspace, type PathsResult, sshShell, type Workspace } from '../search/index.js'
import { print, UsageError } from './command.js'

export const REMOTE_HELP = 'Work over SSH in [USER@]HOST:PATH or ssh://[USER@]HOST[:PORT]/PATH'

export interface Remote {
  host: string
  port?: number
  root: string
}

/** Reads the value of `--remote` as scp would. A path that is not absolute starts in the user's home. */
export function parseRemote(text: string): Remote {
  const form = text.startsWith('ssh://')
    ? /^ssh:\/\/(?<user>[^/]+@)?(?<host>\[[^\]]+\]|[^:/]+)(?::(?<port>\d+))?(?<path>\/.*)?$/s
    : /^(?<user>[^:/]+@)?(?<host>\[[^\]]+\]|[^:/@]+):(?<path>.*)$/s
  const { user = '', host, port, path = '' } = form.exec(text)?.groups ?? {}
  if (host === undefined || /^-|\s/.test(user + host)) {
    throw new UsageError(`--remote takes [USER@]HOST:PATH, such as me@box:/srv/app, not ${JSON.stringify(text)}.`)
  }
  return {
    host: user + host.replace(/^\[|\]$/g, ''),
    ...(port && { port: Number(port) }),
    root: /^\/?~/.test(path) ? path.replace(/^\//, '') : path.startsWith('/') ? path : `~/${path}`,
  }
}

function workingFolder(): string {
  try {
    return process.cwd()
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'ENOENT') throw cause
    throw new Error('The working folder no longer exists. Change to one that does.', { cause })
  }
}

/**
 * The working folder, or the place that `--remote` names. The SSH connection outlives the command by a minute, so that
 * the next one need not log in again.
 */
export async function openCommandWorkspace(
  remote: string | undefined,
  options: Partial<OpenOptions> = { index: false, allowOutsideRoot: true },
): Promise<Workspace> {
  if (remote === undefined) return openWorkspace({ root: workingFolder(), ...options })
  const { root, ...destination } = parseRemote(remote)
  return openWorkspace({ ...options, root, shell: sshShell(destination) })
}

/** Runs a one-shot command in its workspace. */
export async function withWorkspace<T>(
  remote: string | undefined,
  use: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const workspace = await openCommandWorkspace(remote)
  try {
    return await use(workspace)
  } finally {
    await workspace.close()
  }
}

/** Prints the answer of `glob` or `find`, and returns the exit code. */
export async function printPaths(
  command: string,
  { paths, total, skipped }: PathsResult,
  json = false,
): Promise<number> {
  await print(json ? `${JSON.stringify({ paths, total, skipped })}\n` : paths.map((path) => `${path}\n`).join(''))
  for (const { path, reason } of skipped) console.error(`winnow ${command}: ${path}: ${reason}`)
  return skipped.length > 0 ? 2 : total > 0 ? 0 : 1
}
