// The clients that are set up with hooks, an MCP server or both, in JSON files. Codex and OpenCode have a file each.
import { join } from 'node:path'
import { fileInstaller } from './file-installer.js'
import { hostFolder } from './folders.js'
import { hookEntries } from './hooks.js'
import { addServer, gatewayVariables, removeServer, SERVER } from './mcp-entry.js'
import { settingsFile, together } from './settings-file.js'

export const claudeFolder = (): string => hostFolder('CLAUDE_CONFIG_DIR', '.claude')
export const copilotFolder = (): string => hostFolder('COPILOT_HOME', '.copilot')
export const geminiFolder = (): string => join(hostFolder('GEMINI_CLI_HOME'), '.gemini')
export const cursorFolder = (): string => hostFolder(undefined, '.cursor')

const claudeHooks = hookEntries({
  client: 'claude',
  file: () => join(claudeFolder(), 'settings.json'),
  results: { event: 'PostToolUse', matcher: '^(Bash|PowerShell|Read|Grep|Glob|mcp__.*)$', example: 'Bash' },
  starts: ['SessionStart', 'SubagentStart'],
})

export const claude = fileInstaller(
  [settingsFile(claudeHooks)],
  'Restart Claude Code. No permission was added: it asks before it recalls an original, unless you allow Bash(winnow recall:*).',
)

const copilotHooks = hookEntries({
  client: 'copilot',
  file: () => join(copilotFolder(), 'hooks', 'winnow.json'),
  // An MCP tool is named SERVER-TOOL.
  results: { event: 'postToolUse', matcher: 'bash|powershell|grep|rg|glob|.+-.+', example: 'bash' },
  starts: ['sessionStart'],
  isFlat: true,
})

export const copilot = fileInstaller([settingsFile(copilotHooks)], 'Restart Copilot CLI.')

const geminiHooks = hookEntries({
  client: 'gemini',
  file: () => join(geminiFolder(), 'settings.json'),
  results: { event: 'AfterTool', matcher: 'run_shell_command', example: 'run_shell_command' },
  starts: ['SessionStart'],
})

const geminiEntries = together(geminiHooks, {
  add(document) {
    addServer(document)
    // Gemini CLI drops variables that look like secrets, unless the entry names them.
    for (const name of gatewayVariables(document.get(SERVER)) ?? []) {
      if (document.get([...SERVER, 'env', name]) === undefined) document.add([...SERVER, 'env'], name, `$${name}`)
    }
  },
  remove: (document) => removeServer(document, SERVER),
})

export const gemini = fileInstaller([settingsFile(geminiEntries)], 'Restart Gemini CLI.')

const cursorServer = settingsFile({
  files: () => [join(cursorFolder(), 'mcp.json')],
  // Cursor does not start a server in the project's folder.
  add: (document) => addServer(document, ['--root', '${workspaceFolder}']),
  remove: (document) => removeServer(document, SERVER),
})

const cursorHooks = hookEntries({
  client: 'cursor',
  file: () => join(cursorFolder(), 'hooks.json'),
  results: { event: 'postToolUse', matcher: 'MCP:', example: 'MCP:tool' },
  starts: [],
  isFlat: true,
})

export const cursor = fileInstaller(
  [cursorServer, settingsFile(cursorHooks)],
  'Restart Cursor, and leave the MCP server "winnow" switched on: shortened results are recalled through it.',
)
