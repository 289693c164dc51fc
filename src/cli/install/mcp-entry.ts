// OpenCode and Gemini CLI get `winnow mcp` as a server.

import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { JsonDocument, JsonPath } from '../../base/json-document.js'
import { distFile } from '../../base/package.js'
import { expandHome } from '../../config/home.js'
import { nodeProgram } from '../../hosts/hooks/launcher.js'
import { hostFolder } from './folders.js'
import { type SettingsInstaller, settingsInstaller } from './settings-file.js'

const NAME = 'winnow'
const OWN_PROGRAM = /(?:^|[\\/])(?:agent-)?winnow(?:\.js|\.cmd|@\S+)?$/

const launcher = (): string[] => [nodeProgram(), distFile('winnow.js')]

interface McpHost {
  title: string
  files(): string[]
  /** The key of the object that holds the servers. */
  section: string
  entry(words: string[]): object
  /** Where an entry keeps the word of its command line with this number. */
  wordAt(index: number): JsonPath
}

function mcpInstaller({ title, files, section, entry, wordAt }: McpHost): SettingsInstaller {
  const pathOf = (index: number): JsonPath => [section, NAME, ...wordAt(index)]

  /** The entry's command line up to `mcp`, if it starts Winnow. */
  function ownLauncher(document: JsonDocument): string[] | undefined {
    const words: string[] = []
    for (let word = document.get(pathOf(0)); typeof word === 'string'; word = document.get(pathOf(words.length))) {
      if (word === 'mcp' && OWN_PROGRAM.test(words.at(-1) ?? '')) return words
      words.push(word)
    }
    return undefined
  }

  return settingsInstaller({
    files,
    next: `Restart ${title}. Its MCP servers now include "${NAME}".`,
    add(document) {
      if (document.get([section, NAME]) === undefined)
        return document.add([section], NAME, entry([...launcher(), 'mcp']))
      const words = ownLauncher(document)
      if (!words) throw new Error(`"${section}.${NAME}" is taken by another server`)
      // Only the paths are renewed: options that the user has added stay, and so does a launcher of their own.
      if (words.length !== 2 || !words[1]!.endsWith('.js')) return
      for (const [index, word] of launcher().entries()) document.set(pathOf(index), word)
    },
    remove(document) {
      if (ownLauncher(document)) document.remove([section, NAME])
    },
  })
}

/** OpenCode merges them all. The one that it reads last comes first. */
function openCodeFiles(): string[] {
  const { OPENCODE_CONFIG: file, OPENCODE_CONFIG_DIR: folder } = process.env
  const within = (path: string): string[] => {
    const present = ['opencode.jsonc', 'opencode.json'].map((name) => join(path, name)).filter(existsSync)
    return present.length > 0 ? present : [join(path, 'opencode.json')]
  }
  return [
    ...(folder ? within(resolve(expandHome(folder))) : []),
    ...(file ? [resolve(expandHome(file))] : []),
    ...within(join(hostFolder('XDG_CONFIG_HOME', '.config'), 'opencode')),
  ]
}

export const opencode = mcpInstaller({
  title: 'OpenCode',
  files: openCodeFiles,
  section: 'mcp',
  entry: (command) => ({ type: 'local', command }),
  wordAt: (index) => ['command', index],
})

export const gemini = mcpInstaller({
  title: 'Gemini CLI',
  files: () => [join(hostFolder('GEMINI_CLI_HOME'), '.gemini', 'settings.json')],
  section: 'mcpServers',
  entry: ([command, ...args]) => ({ command, args }),
  wordAt: (index) => (index === 0 ? ['command'] : ['args', index - 1]),
})
