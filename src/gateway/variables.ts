import { homedir } from 'node:os'
import { basename, sep } from 'node:path'

export interface Surroundings {
  env: NodeJS.ProcessEnv
  /** What `${workspaceFolder}` means. */
  folder: string
}

function editorVariables(folder: string): Map<string, string> {
  const values = { workspaceFolder: folder, workspaceFolderBasename: basename(folder), userHome: homedir() }
  return new Map(Object.entries({ ...values, pathSeparator: sep }))
}

/** Fills in `${VAR}`, `${env:VAR}`, `${VAR:-default}` and the editors' own variables. Throws for one that is not set. */
export function expand(text: string, { env, folder }: Surroundings): string {
  if (text.includes('${input:')) throw new Error('only an editor can ask for ${input:…}. Use ${VARIABLE} in its place')
  return text.replace(/\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g, (_whole, name: string, fallback?: string) => {
    const value = editorVariables(folder).get(name) ?? (Object.hasOwn(env, name) ? env[name] : undefined)
    if (fallback !== undefined) return value || fallback
    if (value === undefined) throw new Error(`the variable ${name} is not set in Winnow's environment`)
    return value
  })
}
