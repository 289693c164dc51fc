import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, homedir)

/** The folder that an environment variable names, or else the usual one under the user's home. */
export function hostFolder(variable: string, ...usual: string[]): string {
  const given = process.env[variable]
  return given?.trim() ? resolve(expandHome(given)) : join(homedir(), ...usual)
}
