// Winnow's hooks in a client's settings: under `hooks`, a list for each event.

import type { JsonDocument, JsonPath } from '../../base/json-document.js'
import { distFile } from '../../base/package.js'
import type { ClientName } from '../../hosts/hooks/client.js'
import { launchCommand } from '../../hosts/hooks/launcher.js'
import type { Entries } from './settings-file.js'

export interface HookLayout {
  client: ClientName
  file(): string
  /** The event that follows a tool call, the tools that it is wanted for, and one such tool. */
  results: { event: string; matcher: string; example: string }
  /** The events at which rules are given. They have no matcher, so that they fire after `/clear` and compaction too. */
  starts: string[]
  /** Set if the list holds the handlers themselves, and the file needs a `version`. Otherwise it holds groups of them. */
  isFlat?: boolean
}

const WORD = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`
/** One simple command that ends in `winnow hook CLIENT`. A user's longer script is theirs, whatever it calls. */
const OWN_COMMAND = new RegExp(String.raw`^\s*((?:\w+=${WORD}\s+)*)((?:${WORD}\s+)+?)hook\s+(\w+)\s*$`)
const OWN_PROGRAM = /(?:^|[\s\\/'"])(?:agent-)?winnow(\.js|\.cmd|@\S+)?['"]?\s+$/
/** What release 0.1.0 wrote. Any other matcher is the user's choice. */
const FIRST_MATCHER = 'Bash'

interface Handler {
  path: JsonPath
  /** The member of the event's list that holds it, and with it the matcher. */
  entry: JsonPath
  isAlone: boolean
  /** Set if it is Winnow's: the `NAME=value` words that the user has put in front, and whether a path names the script. */
  own: { settings: string; isByPath: boolean } | undefined
}

function handlersOf(document: JsonDocument, event: string, { client, isFlat }: HookLayout): Handler[] {
  return document.list(['hooks', event]).flatMap((_, at) => {
    const entry = ['hooks', event, at]
    const paths = isFlat ? [entry] : document.list([...entry, 'hooks']).map((_, index) => [...entry, 'hooks', index])
    return paths.map((path) => {
      const [, settings = '', program = '', name] = OWN_COMMAND.exec(String(document.get([...path, 'command']))) ?? []
      const match = name === client ? OWN_PROGRAM.exec(program) : null
      const own = match ? { settings, isByPath: match[1] === '.js' } : undefined
      return { path, entry, isAlone: paths.length === 1, own }
    })
  })
}

function matches(matcher: unknown, tool: string): boolean {
  try {
    return !matcher || new RegExp(String(matcher)).test(tool)
  } catch {
    return true // Such as `*`, which means every tool.
  }
}

/** Each hook is given the original output, so Winnow's answer can show what another hook's answer hides. */
function rivalCaution(document: JsonDocument, layout: HookLayout): string | undefined {
  const { event, matcher: wanted, example } = layout.results
  const hasRival = handlersOf(document, event, layout).some(({ own, entry }) => {
    const matcher = document.get([...entry, 'matcher'])
    const named = String(matcher).split('|')
    return !own && (matches(matcher, example) || named.some((tool) => matches(wanted, tool)))
  })
  if (!hasRival) return undefined
  return (
    'Another hook here also runs after the same tools. If it hides secrets in their output, the model may still see ' +
    `them through Winnow: in that case, set WINNOW_DISABLE=condense,dedupe,tidy or run "winnow uninstall ${layout.client}".`
  )
}

function addHook(document: JsonDocument, event: string, layout: HookLayout): void {
  const command = `${launchCommand(distFile('winnow.js'))} hook ${layout.client}`
  const matcher = event === layout.results.event ? layout.results.matcher : undefined
  const append = (handler: object): void =>
    document.add(['hooks', event], undefined, layout.isFlat ? { ...handler, matcher } : { matcher, hooks: [handler] })
  const present = handlersOf(document, event, layout).filter(({ own }) => own)
  if (present.length === 0) append({ type: 'command', command })
  for (const { path, entry, isAlone, own } of present.reverse()) {
    if (own!.isByPath) document.set([...path, 'command'], own!.settings + command)
    if (!matcher || matcher === FIRST_MATCHER || document.get([...entry, 'matcher']) !== FIRST_MATCHER) continue
    if (isAlone) document.set([...entry, 'matcher'], matcher)
    else {
      // The group's other handlers keep their matcher.
      append(Object(document.get(path)))
      document.remove(path)
    }
  }
}

const hasNoHooks = (document: JsonDocument): boolean =>
  Object.values(Object(document.get(['hooks']))).flat().length === 0

export function hookEntries(layout: HookLayout): Entries {
  const events = [layout.results.event, ...layout.starts]
  return {
    files: () => [layout.file()],
    caution: (document) => rivalCaution(document, layout),
    add(document) {
      if (layout.isFlat && hasNoHooks(document)) document.addIfMissing('version', 1)
      for (const event of events) addHook(document, event, layout)
    },
    remove(document) {
      for (const event of events.toReversed()) {
        for (const { path, entry, isAlone, own } of handlersOf(document, event, layout).reverse()) {
          if (own) document.remove(isAlone ? entry : path)
        }
      }
      // Hooks that the user has added since may need it.
      if (layout.isFlat && hasNoHooks(document)) document.removeIfAdded('version')
    },
  }
}
