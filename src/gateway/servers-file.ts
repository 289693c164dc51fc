import { existsSync, realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { parse as parseToml, TomlError } from 'smol-toml'
import { errorMessage } from '../base/text.js'
import { isRecord } from '../catalog/index.js'
import { type ParsedFile, parseConfigFile, readConfigFile } from '../config/file.js'
import { expandHome } from '../config/home.js'
import { type Access, accessIn, isListKey } from './access.js'
import { isDisabled, isWinnowItself, type Launch, launchOf } from './entry.js'
import { repeatedKeys } from './lists.js'
import type { Surroundings } from './variables.js'

export interface ServerEntry {
  name: string
  /** The name as it appears in `mcp__ID__tool`. */
  id: string
  launch: Launch
  access: Access[]
}

export interface ServersFile {
  /** The real path. */
  path: string
  servers: ServerEntry[]
  /** Entries that cannot be used. They affect no other. */
  broken: { name: string; reason: string }[]
  /** Entries that are left out on purpose. */
  skipped: { name: string; reason: string }[]
  /** The lists that apply to every server. */
  access: Access[]
  /** The variables that its entries refer to, set or not, and the files from which they take keys. */
  variables: Set<string>
  secrets: Set<string>
}

type Tree = Record<string, unknown>

const MAX_SERVERS = 200
const SECTION_KEY = /^(mcp[-_]?servers|servers|mcp)$/i

const looksLikeEntry = (value: unknown): boolean => isRecord(value) && ('command' in value || 'url' in value)

/** The entries under `mcpServers`, `servers`, `mcp` or `mcp.servers`, or else those that make up the whole file. */
function entriesOf(file: Tree): [string, unknown][] {
  const sections = Object.entries(file).filter(([key, value]) => SECTION_KEY.test(key) && !looksLikeEntry(value))
  const [key, section] = sections.find(([name]) => name !== 'mcp') ?? sections[0] ?? []
  if (key === undefined) {
    if (Object.values(file).some(looksLikeEntry)) return Object.entries(file).filter(([, value]) => isRecord(value))
    throw new Error('it has no "mcpServers" object. An example: {"mcpServers": {"NAME": {"command": "PROGRAM"}}}')
  }
  if (!isRecord(section)) throw new Error(`"${key}" must be an object that maps each server's name to its entry`)
  const nested = key === 'mcp' && isRecord(section.servers) && !looksLikeEntry(section.servers)
  return nested ? entriesOf(section) : Object.entries(section)
}

function idOf(name: string): string {
  return name.replace(/[^\p{L}\p{N}.-]+/gu, '_').replace(/^_|_$/g, '') || 'server'
}

function readEntries(
  file: ServersFile,
  entries: [string, unknown][],
  repeated: string[][],
  around: Surroundings,
): void {
  const { path, variables, secrets } = file
  for (const [name, entry] of entries) {
    try {
      // JSON has no comments, so some people write them as keys.
      if (typeof entry === 'string' && /^(\/\/|[_$#])/.test(name)) continue
      if (!isRecord(entry)) throw new Error('it must be an object with a "command" or a "url"')
      const reason = isDisabled(entry) ? 'it is disabled' : isWinnowItself(entry) && 'it is Winnow itself'
      if (reason) {
        file.skipped.push({ name, reason })
        continue
      }
      const twice = repeated.find((keys) => keys.at(-1) === name || (keys.at(-2) === name && isListKey(keys.at(-1)!)))
      if (twice) throw new Error(`"${twice.at(-1)}" is given twice`)
      const id = idOf(name)
      const namesake = file.servers.find((server) => server.id === id)
      if (namesake) throw new Error(`its tools would have the same names as those of "${namesake.name}". Rename it`)
      file.servers.push({
        name,
        id,
        access: accessIn(entry),
        launch: launchOf(entry, { ...around, path, variables, secrets }),
      })
    } catch (error) {
      file.broken.push({ name, reason: errorMessage(error) })
    }
  }
}

/** Codex's `config.toml`. TOML has no repeated keys to look for, so there is no text. */
function parseTomlFile(path: string): ParsedFile {
  try {
    return { text: '', value: parseToml(readConfigFile(path).text) }
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The error's own message quotes the line, which may hold a key.
    return { text: '', value: undefined, fault: `line ${error.line}, column ${error.column}: it is not valid TOML` }
  }
}

function read(path: string, around: Surroundings): ServersFile {
  if (!existsSync(path)) throw new Error('there is no such file')
  const { text, value = {}, fault } = /\.toml$/i.test(path) ? parseTomlFile(path) : parseConfigFile(path)
  // What could be read is not used: the part that was lost may have been a deny list.
  if (fault) throw new Error(fault)
  if (!isRecord(value)) throw new Error('it must hold an object with "mcpServers"')
  const repeated = repeatedKeys(text)
  const [twice] = repeated.find(([key = '', inner]) => !inner && (isListKey(key) || SECTION_KEY.test(key))) ?? []
  if (twice) throw new Error(`"${twice}" is given twice`)
  const entries = entriesOf(value)
  if (entries.length > MAX_SERVERS) throw new Error(`it has more than ${MAX_SERVERS} servers`)
  const misplaced = entries.find(([key, entry]) => isListKey(key) && !isRecord(entry))
  if (misplaced) throw new Error(`"${misplaced[0]}" is among the servers. Move it up beside "mcpServers"`)
  const access = accessIn(Object.fromEntries(Object.entries(value).filter(([, item]) => !looksLikeEntry(item))))
  const file: ServersFile = {
    path: realpathSync(path),
    servers: [],
    broken: [],
    skipped: [],
    access,
    variables: new Set(),
    secrets: new Set(),
  }
  readEntries(file, entries, repeated, around)
  return file
}

/** Throws if the file as a whole, or a list that applies to every server, cannot be read. */
export function readServersFile(given: string, around: Surroundings): ServersFile {
  const path = resolve(expandHome(given))
  try {
    return read(path, around)
  } catch (cause) {
    throw new Error(`${path}: ${errorMessage(cause)}.`, { cause })
  }
}

/** The variables that a servers file refers to. Codex and Gemini CLI pass a server only those that they are told of. */
export function variablesUsed(path: string): string[] {
  return [...readServersFile(path, { env: process.env, folder: process.cwd() }).variables]
}
