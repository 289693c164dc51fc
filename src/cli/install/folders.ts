import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { expandHome } from '../../config/home.js'

/** The folder that an environment variable names, or else the usual one under the user's home. */
export function hostFolder(variable: string | undefined, ...usual: string[]): string {
  const given = variable && process.env[variable]
  return given?.trim() ? resolve(expandHome(given)) : join(homedir(), ...usual)
}
