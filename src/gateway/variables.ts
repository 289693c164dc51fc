// The ways in which clients' files refer to a variable or to a file's content.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, resolve, sep } from 'node:path'
import { errorMessage } from '../base/text.js'
import { readConfigFile } from '../config/file.js'
import { expandHome } from '../config/home.js'

export const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
])

/** `${VAR}`, `${env:VAR}` and `${VAR:-default}`; OpenCode's `{env:VAR}` and `{file:PATH}`; Gemini CLI's `$VAR`. */
const REFERENCE =
  /\$\{(?:env:)?(?<braced>[A-Za-z_]\w*)(?::-(?<fallback>[^}]*))?\}|\{env:(?<tagged>[A-Za-z_]\w*)\}|\{file:(?<file>[^}]+)\}|(?<![\w$\\])\$(?<bare>[A-Za-z_]\w*)/g
/** A value that can only be meant as a variable, so that it must not be sent as it is. */
const ONLY_A_VARIABLE = /^(?:\w+ )?\$[A-Z_][A-Z\d_]*$/

export interface Surroundings {
  env: NodeJS.ProcessEnv
  /** What `${workspaceFolder}` means. */
  folder: string
}

/** The surroundings of one servers file, and what its entries have referred to so far. */
export interface Scope extends Surroundings {
  path: string
  variables: Set<string>
  /** Files that were read for their keys. */
  secrets: Set<string>
  /** Those that the present entry needs and lacks. It is read to its end even so, to find all that it refers to. */
  unset: string[]
}

function editorVariables(folder: string): Map<string, string> {
  const values = { workspaceFolder: folder, workspaceFolderBasename: basename(folder), userHome: homedir() }
  return new Map(Object.entries({ ...values, pathSeparator: sep }))
}

export function optionalVariable(name: string, { env, variables }: Scope): string | undefined {
  variables.add(name)
  return Object.hasOwn(env, name) ? env[name] : undefined
}

export function requiredVariable(name: string, scope: Scope): string {
  const value = optionalVariable(name, scope)
  if (value === undefined) scope.unset.push(name)
  return value ?? ''
}

/** `what` names the file in messages, which never quote a value. */
export function readSecret(path: string, what: string, { secrets }: Scope): string {
  secrets.add(path)
  if (!existsSync(path)) throw new Error(`its ${what} does not exist`)
  try {
    return readConfigFile(path).text
  } catch (cause) {
    throw new Error(`its ${what} cannot be read: ${errorMessage(cause)}`, { cause })
  }
}

/** Fills in every reference. Without `withBare`, `$VAR` is left as it is: in a command line it may be for a shell. */
export function expand(text: string, scope: Scope, withBare: boolean): string {
  if (text.includes('${input:')) throw new Error('only an editor can ask for ${input:…}. Use ${VARIABLE} in its place')
  return text.replace(REFERENCE, (whole, ...rest) => {
    const { braced, fallback, tagged, file, bare } = rest.at(-1) as Record<string, string | undefined>
    if (file) return readSecret(resolve(dirname(scope.path), expandHome(file)), '{file:…}', scope).trim()
    if (bare && !withBare) return whole
    if (bare)
      return ONLY_A_VARIABLE.test(text) ? requiredVariable(bare, scope) : (optionalVariable(bare, scope) ?? whole)
    const name = (braced ?? tagged)!
    const known = editorVariables(scope.folder).get(name)
    return known ?? (fallback === undefined ? requiredVariable(name, scope) : optionalVariable(name, scope) || fallback)
  })
}
