// How each host's project settings switch a tool off. Every edit only takes something away from the model.
import { homedir } from 'node:os'
import { join, resolve, sep } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'smol-toml'
import { JsonDocument } from '../../base/json-document.js'
import { parseJsonc } from '../../base/jsonc.js'
import { readConfigFile } from '../../config/file.js'
import { expandHome } from '../../config/home.js'
import type { Json } from '../transcript.js'
import type { Unused } from '../unused.js'
import type { TrimHost } from './choose.js'

export type Switch = Pick<Unused, 'kind' | 'name'>

export interface HostSettings {
  /** Relative to the project. */
  file: string
  /** The MCP servers that the host is set up with, which older transcripts do not list. */
  servers(project: string, env: NodeJS.ProcessEnv): string[]
  /** Gives `text` back if it is off already. Throws if the file cannot be edited safely. */
  switchOff(text: string, target: Switch): string
  /** Takes back what `switchOff` added, from a file that has been edited since. */
  switchOn(text: string, target: Switch): string
  /** Why the host may not heed the file. */
  caution?(project: string, env: NodeJS.ProcessEnv): string | undefined
}

const folderOf = (given: string | undefined, ...usual: string[]): string =>
  given?.trim() ? resolve(expandHome(given)) : join(homedir(), ...usual)

const DENY = ['permissions', 'deny']
const ruleFor = ({ kind, name }: Switch): string => (kind === 'server' ? `mcp__${name.replace(/[^\w-]/g, '_')}` : name)
const jsonIn = (path: string): Json => parseJsonc(readConfigFile(path).text).value ?? {}

/** A tool that is denied by its bare name is left out of the request. */
const claude: HostSettings = {
  file: join('.claude', 'settings.local.json'),
  servers(project, env) {
    const user = jsonIn(join(folderOf(env.CLAUDE_CONFIG_DIR), '.claude.json'))
    const lists = [user, user.projects?.[project], jsonIn(join(project, '.mcp.json'))]
    return lists.flatMap((list) => Object.keys(list?.mcpServers ?? {}))
  },
  switchOff(text, target) {
    const document = new JsonDocument(text)
    if (!document.list(DENY).includes(ruleFor(target))) document.add(DENY, undefined, ruleFor(target))
    return document.text
  },
  switchOn(text, target) {
    const document = new JsonDocument(text)
    const index = document.list(DENY).indexOf(ruleFor(target))
    if (index >= 0) document.remove([...DENY, index])
    return document.text
  },
}

const OFF_LINE = 'enabled = false # winnow trim'
const pathOf = ({ kind, name }: Switch): string[] => (kind === 'server' ? ['mcp_servers', name] : ['agents'])
const tableIn = (config: Json, path: string[]): Json => path.reduce((table, key) => table?.[key], config)
const codexConfig = (env: NodeJS.ProcessEnv): Json =>
  parse(readConfigFile(join(folderOf(env.CODEX_HOME, '.codex'), 'config.toml')).text)

/** The line that opens a table, however its keys are quoted. */
function headerOf(path: string[]): string {
  const keys = path.map((key) => `["']?${key.replace(/\W/g, '\\$&')}["']?`)
  return `^[ \\t]*\\[[ \\t]*${keys.join('[ \\t]*\\.[ \\t]*')}[ \\t]*\\].*`
}

const codex: HostSettings = {
  file: join('.codex', 'config.toml'),
  servers(project, env) {
    const configs = [codexConfig(env), parse(readConfigFile(join(project, codex.file)).text)]
    const servers = configs.flatMap((config) => Object.entries<Json>(config.mcp_servers ?? {}))
    return servers.filter(([, server]) => server.enabled !== false).map(([name]) => name)
  },
  switchOff(text, target) {
    const path = pathOf(target)
    const expected: Json = parse(text)
    // A value that the user wrote stands, either way.
    if (tableIn(expected, path)?.enabled !== undefined) return text
    const eol = text.includes('\r\n') ? '\r\n' : '\n'
    const header = new RegExp(headerOf(path), 'm')
    const keys = path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key)))
    const edited = header.test(text)
      ? text.replace(header, (line) => line + eol + OFF_LINE)
      : `${text}${text === '' ? '' : text.endsWith('\n') ? eol : eol + eol}[${keys.join('.')}]${eol}${OFF_LINE}${eol}`
    try {
      const after = parse(edited)
      const table = tableIn(after, path)
      const { enabled, ...rest } = table
      if (enabled === false && isDeepStrictEqual(rest, { ...tableIn(expected, path) })) return edited
    } catch {
      // The table is written inline or with dotted keys.
    }
    throw new Error(`${keys.join('.')} is not written as a [table]. Rewrite it as one, or pass --keep ${target.name}`)
  },
  switchOn(text, target) {
    const own = `(${headerOf(pathOf(target))})\\r?\\n${OFF_LINE}`
    // A table that held nothing else goes too.
    const emptied = new RegExp(`${own}(\\r?\\n)*(?=\\[|(?![^]))`, 'm')
    return emptied.test(text) ? text.replace(emptied, '') : text.replace(new RegExp(own, 'm'), '$1')
  },
  caution(project, env) {
    const projects = Object.entries<Json>(codexConfig(env).projects ?? {})
    const isTrusted = projects.some(
      ([folder, { trust_level }]) => trust_level === 'trusted' && (project + sep).startsWith(folder + sep),
    )
    return isTrusted ? undefined : 'Codex reads this file only once you have told it to trust the project.'
  },
}

export const HOST_SETTINGS: Record<TrimHost, HostSettings> = { claude, codex }
