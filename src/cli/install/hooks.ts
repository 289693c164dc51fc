// Claude Code and Codex describe hooks in the same way: for each event, groups of handlers.
import { join } from 'node:path'
import type { JsonDocument, JsonPath } from '../../base/json-document.js'
import { distFile } from '../../base/package.js'
import type { ClientName } from '../../hosts/hooks/client.js'
import { launchCommand } from '../../hosts/hooks/launcher.js'
import { hostFolder } from './folders.js'
import { type SettingsInstaller, settingsInstaller } from './settings-file.js'

/** SessionStart has no matcher, so that the rules are there from the start and after `/clear` too. */
const GROUPS = { PostToolUse: { matcher: 'Bash' }, SessionStart: {} }

const WORD = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`
/** One simple command that ends in `winnow hook CLIENT`. A user's longer script is theirs, whatever it calls. */
const OWN_COMMAND = new RegExp(String.raw`^\s*((?:\w+=${WORD}\s+)*)((?:${WORD}\s+)+?)hook\s+(\w+)\s*$`)
const OWN_PROGRAM = /(?:^|[\s\\/'"])(?:agent-)?winnow(\.js|\.cmd|@\S+)?['"]?\s+$/

interface Handler {
  path: JsonPath
  /** The `NAME=value` words that the user has put in front. */
  settings: string
  /** Whether it names the script by its path, as `install` does. */
  isByPath: boolean
}

function ownHandlers(document: JsonDocument, event: string, client: ClientName): Handler[] {
  return document.list(['hooks', event]).flatMap((_, group) =>
    document.list(['hooks', event, group, 'hooks']).flatMap((handler, index) => {
      const [, settings = '', program = '', name] = OWN_COMMAND.exec(String(Object(handler).command)) ?? []
      const own = name === client ? OWN_PROGRAM.exec(program) : null
      return own ? [{ path: ['hooks', event, group, 'hooks', index], settings, isByPath: own[1] === '.js' }] : []
    }),
  )
}

function matchesShell(matcher: unknown): boolean {
  try {
    return !matcher || new RegExp(String(matcher)).test(GROUPS.PostToolUse.matcher)
  } catch {
    return true // Such as `*`, which means every tool.
  }
}

/** Each hook is given the original output, so Winnow's answer can show what another hook's answer hides. */
function rivalCaution(document: JsonDocument, client: ClientName): string | undefined {
  const own = new Set(ownHandlers(document, 'PostToolUse', client).map(({ path }) => String(path)))
  const hasRival = document.list(['hooks', 'PostToolUse']).some((entry, group) => {
    const path = ['hooks', 'PostToolUse', group, 'hooks']
    return matchesShell(Object(entry).matcher) && document.list(path).some((_, at) => !own.has(String([...path, at])))
  })
  if (!hasRival) return undefined
  return (
    'Another hook here also runs after shell commands. If it hides secrets in their output, the model may still see ' +
    `them through Winnow: in that case, set WINNOW_DISABLE=condense or run "winnow uninstall ${client}".`
  )
}

function hookInstaller(client: ClientName, file: () => string, next: string): SettingsInstaller {
  return settingsInstaller({
    files: () => [file()],
    next,
    caution: (document) => rivalCaution(document, client),
    add(document) {
      const command = `${launchCommand(distFile('winnow.js'))} hook ${client}`
      for (const [event, group] of Object.entries(GROUPS)) {
        const present = ownHandlers(document, event, client)
        if (present.length === 0)
          document.add(['hooks', event], undefined, { ...group, hooks: [{ type: 'command', command }] })
        for (const { path, settings, isByPath } of present) {
          if (isByPath) document.set([...path, 'command'], settings + command)
        }
      }
    },
    remove(document) {
      for (const event of Object.keys(GROUPS).reverse()) {
        for (const { path } of ownHandlers(document, event, client).reverse()) {
          const isAlone = document.list(path.slice(0, -1)).length === 1
          document.remove(isAlone ? path.slice(0, -2) : path)
        }
      }
    },
  })
}

export const claude = hookInstaller(
  'claude',
  () => join(hostFolder('CLAUDE_CONFIG_DIR', '.claude'), 'settings.json'),
  'Restart Claude Code. No permission was added, so it will ask before it runs "winnow recall".',
)

export const codex = hookInstaller(
  'codex',
  () => join(hostFolder('CODEX_HOME', '.codex'), 'hooks.json'),
  'Start Codex, type /hooks and trust both hooks: until then, Codex skips them.',
)
