// The hosts that `winnow install` knows.
import { TESTED_VERSIONS } from '../../hosts/dsh/compat.js'
import { TESTED } from '../../hosts/tested.js'
import { claude, claudeFolder, copilot, copilotFolder, cursor, cursorFolder, gemini, geminiFolder } from './clients.js'
import { codex, codexFolder } from './codex.js'
import { dsh, profilesWithWinnow } from './dsh.js'
import type { FileInstaller } from './file-installer.js'
import { hostFolder } from './folders.js'
import { openCodeFolder, opencode } from './opencode.js'
import { pi } from './pi.js'

export interface Host {
  /** On the command line, in the ledger, and the name of its program. */
  name: string
  title: string
  /** Where it keeps its settings. */
  folder(): string
  /** What Winnow does for it. */
  gets: string
  /** The versions that Winnow's checks run. */
  tested: readonly string[]
  installer: FileInstaller
}

export const HOSTS: Host[] = [
  {
    name: 'dsh',
    title: 'DSH',
    folder: () => hostFolder('DSH_HOME', '.dsh'),
    gets: 'search, shorter results, recall, deferred tools, rules and task state',
    tested: TESTED_VERSIONS,
    installer: { ...dsh, state: () => (profilesWithWinnow().length > 0 ? 'current' : 'absent') },
  },
  {
    name: 'pi',
    title: 'Pi',
    folder: () => hostFolder('PI_CODING_AGENT_DIR', '.pi', 'agent'),
    gets: 'search, shorter results, recall, rules and task state',
    tested: TESTED.pi,
    installer: pi,
  },
  {
    name: 'claude',
    title: 'Claude Code',
    folder: claudeFolder,
    gets: 'shorter results of commands, reads, searches and MCP tools, recall and rules',
    tested: TESTED.claude,
    installer: claude,
  },
  {
    name: 'codex',
    title: 'Codex',
    folder: codexFolder,
    gets: 'rules; with --direct-shell, also shorter results of commands and recall',
    tested: TESTED.codex,
    installer: codex,
  },
  {
    name: 'opencode',
    title: 'OpenCode',
    folder: openCodeFolder,
    gets: 'search, shorter results, recall and rules',
    tested: TESTED.opencode,
    installer: opencode,
  },
  {
    name: 'copilot',
    title: 'Copilot CLI',
    folder: copilotFolder,
    gets: 'shorter results of commands, searches and MCP tools, recall and rules',
    tested: TESTED.copilot,
    installer: copilot,
  },
  {
    name: 'gemini',
    title: 'Gemini CLI',
    folder: geminiFolder,
    gets: 'shorter results of commands, recall, rules, and search as an MCP server',
    tested: TESTED.gemini,
    installer: gemini,
  },
  {
    name: 'cursor',
    title: 'Cursor',
    folder: cursorFolder,
    gets: 'shorter results of MCP tools, and search and recall as an MCP server',
    tested: [],
    installer: cursor,
  },
]

export const HOST_NAMES = HOSTS.map(({ name }) => name).join(', ')

/** `unreadable` if the host's settings cannot be read, so that there is no telling. */
export function stateOf({ installer }: Host): ReturnType<FileInstaller['state']> | 'unreadable' {
  try {
    return installer.state()
  } catch {
    return 'unreadable'
  }
}
