// One entry of the servers file, in any of the spellings that clients use. Messages reach the model, so they name keys
// and never quote values, which may be secrets.

import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseEnv } from 'node:util'
import { errorMessage } from '../base/text.js'
import { isRecord } from '../catalog/index.js'
import { readConfigFile } from '../config/file.js'
import { expandHome } from '../config/home.js'
import { expand, type Surroundings } from './variables.js'

export interface Program {
  kind: 'stdio'
  command: string
  args: string[]
  env: Record<string, string>
  cwd: string
  envFile: string | undefined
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
const WINNOW_MCP = /(?:^|[\s\\/"'])(?:agent-)?winnow(?:@\S+|\.js|\.cmd|\.exe)?["']?\s+mcp(?:\s|$)/i

function text(key: string, value: unknown, around: Surroundings): string {
  if (!['string', 'number', 'boolean'].includes(typeof value)) throw new Error(`"${key}" must be a string`)
  if (String(value).includes('\0')) throw new Error(`"${key}" has a NUL character`)
  return expand(String(value), around)
}

function texts(key: string, value: unknown, around: Surroundings): string[] {
  if (!Array.isArray(value)) throw new Error(`"${key}" must be a list of strings`)
  return value.map((item, index) => text(`${key}[${index}]`, item, around))
}

function table(key: string, value: unknown, around: Surroundings): Record<string, string> {
  if (!isRecord(value)) throw new Error(`"${key}" must be an object of strings`)
  const given = Object.entries(value).filter(([, item]) => item !== null)
  return Object.fromEntries(given.map(([name, item]) => [name, text(`${key}.${name}`, item, around)]))
}

function readEnvFile(path: string): Record<string, string> {
  if (!existsSync(path)) throw new Error('its "envFile" does not exist')
  try {
    return parseEnv(readConfigFile(path).text) as Record<string, string>
  } catch (cause) {
    throw new Error(`its "envFile" cannot be read: ${errorMessage(cause)}`, { cause })
  }
}

function programOf(entry: Entry, around: Surroundings): Program {
  const path = (key: string): string | undefined =>
    entry[key] ? resolve(expandHome(text(key, entry[key], around))) : undefined
  const [command, ...leading] = Array.isArray(entry.command)
    ? texts('command', entry.command, around)
    : [text('command', entry.command ?? '', around)]
  if (!command?.trim()) throw new Error('it has no "command" and no "url"')
  const envFile = path('envFile')
  return {
    kind: 'stdio',
    command: expandHome(command.trim()),
    args: [...leading, ...texts('args', entry.args ?? [], around)],
    env: { ...(envFile && readEnvFile(envFile)), ...table('env', entry.env ?? entry.environment ?? {}, around) },
    cwd: path('cwd') ?? process.cwd(),
    envFile,
  }
}

function endpointOf(kind: Endpoint['kind'], address: unknown, entry: Entry, around: Surroundings): Endpoint {
  const url = URL.parse(text('url', address ?? '', around))
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error('"url" must start with http:// or https://')
  if (url.username || url.password) throw new Error('"url" has a password. Give it in an Authorization header')
  const headers = table('headers', entry.headers ?? {}, around)
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t -~\x80-\xff]/.test(value.trim()))
      throw new Error(`the header ${JSON.stringify(name)} has a character that HTTP does not allow`)
  }
  return { kind, url: url.href, headers }
}

/** Throws, with the reason as a clause, if the entry cannot be used. */
export function launchOf(entry: Entry, around: Surroundings): Launch {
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
  return kind === 'stdio' ? programOf(entry, around) : endpointOf(kind, address, entry, around)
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
