import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** For a path from a settings file or a client's `env`, where no shell has expanded `~`. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, homedir)
}

/** The folder that holds everything Winnow stores: `WINNOW_HOME`, or the platform's per-user state folder. */
export function winnowHome(env: NodeJS.ProcessEnv = process.env, platform: NodeJS.Platform = process.platform): string {
  if (env.WINNOW_HOME) return resolve(expandHome(env.WINNOW_HOME))
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'winnow')
  if (platform === 'darwin') return join(env.HOME || homedir(), 'Library', 'Application Support', 'winnow')
  return join(env.XDG_STATE_HOME || join(env.HOME || homedir(), '.local', 'state'), 'winnow')
}
