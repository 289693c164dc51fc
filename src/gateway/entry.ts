// One entry of the servers file, in any of the spellings that clients use. Messages reach the model, so they name keys
// and never quote values, which may be secrets.

import { resolve } from 'node:path'
import { parseEnv } from 'node:util'
import { isRecord } from '../catalog/index.js'
import { expandHome } from '../config/home.js'
import { expand, optionalVariable, readSecret, requiredVariable, type Scope } from './variables.js'

export interface Program {
  kind: 'stdio'
  command: string
  args: string[]
  env: Record<string, string>
  cwd: string
}

export interface Endpoint {
  kind: 'http' | 'sse'
  url: string
  headers: Record<string, string>
}

export type Launch = Program | Endpoint

type Entry = Record<string, unknown>

const KINDS = new Map<string, Launch['kind']>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['remote', 'http'],
  ['sse', 'sse'],
])
const COMMAND_LINE = /^(?:command|args|cwd)\b/
/** Gemini CLI fills in `$VAR` everywhere, command lines included. */
const GEMINI_FILE = /[\\/]\.gemini[\\/]/
const WINNOW_MCP = /(?:^|[\s\\/"'])(?:agent-)?winnow(?:@\S+|\.js|\.cmd|\.exe)?["']?\s+mcp(?:\s|$)/i

function text(key: string, value: unknown, scope: Scope): string {
  if (!['string', 'number', 'boolean'].includes(typeof value)) throw new Error(`"${key}" must be a string`)
  if (String(value).includes('\0')) throw new Error(`"${key}" has a NUL character`)
  return expand(String(value), scope, !COMMAND_LINE.test(key) || GEMINI_FILE.test(scope.path))
}

function texts(key: string, value: unknown, scope: Scope): string[] {
  if (!Array.isArray(value)) throw new Error(`"${key}" must be a list of strings`)
  return value.map((item, index) => text(`${key}[${index}]`, item, scope))
}

function table(key: string, value: unknown, scope: Scope): Record<string, string> {
  if (!isRecord(value)) throw new Error(`"${key}" must be an object of strings`)
  const given = Object.entries(value).filter(([, item]) => item !== null)
  return Object.fromEntries(given.map(([name, item]) => [name, text(`${key}.${name}`, item, scope)]))
}

function readEnvFile(path: string, scope: Scope): Record<string, string> {
  // Node's parser joins lines that end in CR, and takes a line of spaces for the start of the next name.
  const lines = readSecret(path, '"envFile"', scope)
    .replace(/\r\n?/g, '\n')
    .replace(/^[ \t]+$/gm, '')
  return parseEnv(lines) as Record<string, string>
}

/** Each of `names` whose variable is set, with that value. Codex leaves the others out, and so does this. */
function fromVariables(names: [key: string, variable: string][], scope: Scope): Record<string, string> {
  const values = names.map(([key, variable]) => [key, optionalVariable(variable, scope)])
  return Object.fromEntries(values.filter(([, value]) => value !== undefined))
}

/** Codex's `env_vars` names variables to pass on, each as a string or as `{ name }`. */
function passedOn({ env_vars: given = [] }: Entry, scope: Scope): Record<string, string> {
  const names = texts(
    'env_vars',
    Array.isArray(given) ? given.map((item) => (isRecord(item) ? item.name : item)) : (given ?? []),
    scope,
  )
  return fromVariables(
    names.map((name) => [name, name]),
    scope,
  )
}

/** `headers`, and Codex's three ways to give them. */
function headersOf(entry: Entry, scope: Scope): Record<string, string> {
  const { bearer_token_env_var: variable } = entry
  const given = (key: string): Record<string, string> => table(key, entry[key] ?? {}, scope)
  const token = variable && requiredVariable(text('bearer_token_env_var', variable, scope), scope)
  const headers = {
    ...given('headers'),
    ...given('http_headers'),
    ...fromVariables(Object.entries(given('env_http_headers')), scope),
    ...(token ? { Authorization: `Bearer ${token}` } : {}),
  }
  // Two spellings of one name would be sent joined by a comma, so the later one wins.
  return Object.fromEntries(
    new Map(Object.entries(headers).map((header) => [header[0].toLowerCase(), header])).values(),
  )
}

function programOf(entry: Entry, scope: Scope): Program {
  const path = (key: string): string | undefined =>
    entry[key] ? resolve(expandHome(text(key, entry[key], scope))) : undefined
  const [command, ...leading] = Array.isArray(entry.command)
    ? texts('command', entry.command, scope)
    : [text('command', entry.command ?? '', scope)]
  const envFile = path('envFile')
  const args = [...leading, ...texts('args', entry.args ?? [], scope)]
  const own = table('env', entry.env ?? entry.environment ?? {}, scope)
  const passed = passedOn(entry, scope)
  const cwd = path('cwd') ?? process.cwd()
  const filed = envFile ? readEnvFile(envFile, scope) : {}
  if (!command?.trim()) throw new Error('it has no "command" and no "url"')
  return { kind: 'stdio', command: expandHome(command.trim()), args, env: { ...passed, ...filed, ...own }, cwd }
}

function endpointOf(kind: Endpoint['kind'], address: unknown, entry: Entry, scope: Scope): Endpoint {
  const url = URL.parse(text('url', address ?? '', scope))
  const headers = headersOf(entry, scope)
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('"url" must start with http:// or https://')
  if (url.username || url.password) throw new Error('"url" has a password. Give it in an Authorization header')
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\x80-\xff]/.test(value.trim()))
      throw new Error(`the header ${JSON.stringify(name)} has a character that HTTP does not allow`)
  }
  return { kind, url: url.href, headers }
}

function readLaunch(entry: Entry, scope: Scope): Launch {
  const address = entry.url || entry.httpUrl || entry.serverUrl
  const type = entry.type ?? entry.transport ?? entry.transportType
  if (type == null && address && entry.command) throw new Error('it has both "command" and "url". Give a "type"')
  const byShape = address ? 'http' : 'stdio'
  const kind = KINDS.get(
    String(type ?? byShape)
      .toLowerCase()
      .replace(/[-_\s]/g, ''),
  )
  if (!kind) throw new Error('"type" must be "stdio", "http" or "sse"')
  return kind === 'stdio' ? programOf(entry, scope) : endpointOf(kind, address, entry, scope)
}

/** Throws, with the reason as a clause, if the entry cannot be used. */
export function launchOf(entry: Entry, fileScope: Omit<Scope, 'unset'>): Launch {
  const scope: Scope = { ...fileScope, unset: [] }
  try {
    const launch = readLaunch(entry, scope)
    if (scope.unset.length === 0) return launch
  } catch (error) {
    if (scope.unset.length === 0) throw error // Otherwise the missing value is the likely cause.
  }
  throw new Error(`the variable ${scope.unset[0]} is not set in Winnow's environment`)
}

/** Anything but a plain "on" is off: a server that the user meant to disable must not start. */
export function isDisabled({ disabled, enabled }: Entry): boolean {
  return String(disabled ?? false).toLowerCase() !== 'false' || String(enabled ?? true).toLowerCase() !== 'true'
}

/** A client's own file lists Winnow too. A plain `winnow mcp` for another root is a server like any other. */
export function isWinnowItself({ command, args }: Entry): boolean {
  const line = [command, args].flat().join(' ')
  return WINNOW_MCP.test(line) && (line.includes('--servers') || !/--(root|remote)\b/.test(line))
}
