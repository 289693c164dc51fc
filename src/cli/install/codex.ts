// Codex gets hooks. Its default model runs commands from a script, whose results no hook can change, so
// `--direct-shell` also adds the setting to `config.toml` that makes it call the shell directly.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { parse } from 'smol-toml'
import { lineEnding } from '../../base/json-text.js'
import { readConfigFile } from '../../config/file.js'
import { PROXY_VARIABLES } from '../../gateway/variables.js'
import { type Change, explained, fileInstaller, type Part } from './file-installer.js'
import { hostFolder } from './folders.js'
import { hookEntries } from './hooks.js'
import { gatewayVariables, serverWordAt, wordsOf } from './mcp-entry.js'
import { readReceipt } from './receipt.js'
import { settingsFile } from './settings-file.js'

const TABLE = 'features.code_mode'
const KEY = 'direct_only_tool_namespaces'
const SETTING = `${KEY} = ["functions"]`
/** Ends each line that Winnow adds. */
const MARK = ' # added by winnow'

export const SCRIPT_MODE =
  "Codex's default model runs commands from a script, and no hook can change what a script prints, so with it " +
  'Winnow only gives your rules'
export const DIRECT_SHELL_ADVICE =
  `To have output shortened too, run "winnow install codex --direct-shell". It sets ${TABLE}.${SETTING} in ` +
  'config.toml. The model then calls the shell and its other built-in tools one by one, and cannot combine them in a script.'

export const codexFolder = (): string => hostFolder('CODEX_HOME', '.codex')
const configFile = (): string => join(codexFolder(), 'config.toml')

/** Undefined if the text is not valid TOML. */
function parsed(text: string): Record<string, unknown> | undefined {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' })
  } catch {
    return undefined
  }
}

const codeModeOf = (config: unknown): Record<string, unknown> => Object(Object(Object(config).features).code_mode)
const isDirect = (text: string): boolean => [codeModeOf(parsed(text))[KEY]].flat().includes('functions')

/** All that a text sets, but for Winnow's setting. */
function otherSettings(text: string): unknown {
  const config = parsed(text)
  const { [KEY]: _, ...codeMode } = codeModeOf(config)
  return config && { ...config, features: { ...Object(config.features), code_mode: codeMode } }
}

/** Where the line may go depends on how the file writes its tables. Each place is tried, and the parser judges. */
function withSetting(text: string): string {
  const eol = lineEnding(text)
  const after = (header: RegExp, line: string): string => text.replace(header, `$&${eol}${line}${MARK}`)
  const table = `[${TABLE}]${MARK}${eol}${SETTING}${MARK}`
  const edited = [
    after(/^[ \t]*\[\s*features\s*\.\s*code_mode\s*\].*/m, SETTING),
    /(?:^|\n)$/.test(text) ? text + table + eol : text + eol + table,
    after(/^[ \t]*\[\s*features\s*\].*/m, `code_mode.${SETTING}`),
    `${TABLE}.${SETTING}${MARK}${eol}${text}`,
  ].find((candidate) => isDirect(candidate) && isDeepStrictEqual(otherSettings(candidate), otherSettings(text)))
  if (edited) return edited
  parse(text, { integersAsBigInt: 'asNeeded' }) // Throws with the place of a syntax error.
  throw new Error(`it already sets ${TABLE} in a way that Winnow cannot add to. It needs ${TABLE}.${SETTING}`)
}

/** The table's header stays if other settings have been put under it. */
function withoutSetting(text: string): string {
  const without = (start: string): string =>
    text
      .replace(new RegExp(String.raw`\r?\n${start}.*${MARK}$`, 'gm'), '')
      .replace(new RegExp(String.raw`^${start}.*${MARK}(?:\r?\n|$)`), '')
  const keepsTheRest = (candidate: string): boolean => isDeepStrictEqual(otherSettings(candidate), otherSettings(text))
  return [without(''), without(String.raw`(?!\[)`)].find(keepsTheRest) ?? text
}

/** If Winnow's MCP server is among Codex's, says which variables it needs and Codex would keep from it. */
export function variablesAdvice(): string | undefined {
  const servers = Object.entries(Object(parsed(readConfigFile(configFile()).text)?.mcp_servers))
  const [name, entry] = servers.find(([, server]) => serverWordAt(wordsOf(server)) >= 0) ?? []
  if (!name) return undefined
  const { env = {}, env_vars = [] } = Object(entry)
  const [passed, referred] = [[env_vars].flat(), gatewayVariables(entry)]
  const ifSet = ['WINNOW_HOME', 'WINNOW_DISABLE', 'XDG_STATE_HOME', ...(referred ? PROXY_VARIABLES : [])]
  const needed = new Set([...(referred ?? []), ...ifSet.filter((variable) => process.env[variable])])
  const missing = [...needed].filter((variable) => !passed.includes(variable) && !(variable in Object(env)))
  if (missing.length === 0) return undefined
  const line = `env_vars = ${JSON.stringify([...passed, ...missing])}`
  return `Codex keeps ${missing.join(', ')} from Winnow's MCP server. In ${configFile()}, put ${line} under [mcp_servers.${name}].`
}

export const hasDirectShell = (): boolean => isDirect(readConfigFile(configFile()).text)

function changeOf(edit: (text: string) => string): Change {
  const file = configFile()
  return explained(file, () => {
    const { text: before, encode } = readConfigFile(file)
    return { file, before, after: edit(before), encode }
  })
}

const config: Part = {
  file: configFile,
  addition({ directShell }) {
    const change = changeOf((text) => (directShell && !isDirect(text) ? withSetting(text) : text))
    const mode = isDirect(change.after!) ? undefined : `${SCRIPT_MODE}. ${DIRECT_SHELL_ADVICE}`
    const receipt = { foundEmpty: {}, blank: existsSync(change.file) ? undefined : null }
    return { ...change, receipt, caution: [mode, variablesAdvice()].filter(Boolean).join('\n') }
  },
  removals() {
    const change = changeOf(withoutSetting)
    if (change.after === change.before) return []
    return [change.after === '' && readReceipt(change.file).blank === null ? { ...change, after: null } : change]
  },
}

const hooks = hookEntries({
  client: 'codex',
  file: () => join(codexFolder(), 'hooks.json'),
  results: { event: 'PostToolUse', matcher: 'Bash', example: 'Bash' },
  starts: ['SessionStart', 'SubagentStart'],
})

export const codex = fileInstaller(
  [settingsFile(hooks), config],
  "Start Codex, type /hooks and trust Winnow's hooks: until then, Codex skips them.",
)
