// OpenCode gets Winnow as a plugin, which its settings name by a file URL.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { JsonDocument } from '../../base/json-document.js'
import { distFile } from '../../base/package.js'
import { expandHome } from '../../config/home.js'
import { fileInstaller } from './file-installer.js'
import { hostFolder } from './folders.js'
import { removeServer, renewServer, wordsOf } from './mcp-entry.js'
import { settingsFile } from './settings-file.js'

const OWN_PLUGIN = /^file:.*\/dist\/winnow-opencode\.js$/
const SERVER = ['mcp', 'winnow']

export const openCodeFolder = (): string => join(hostFolder('XDG_CONFIG_HOME', '.config'), 'opencode')

/** OpenCode merges them all. The one that it reads last comes first. */
function files(): string[] {
  const { OPENCODE_CONFIG: file, OPENCODE_CONFIG_DIR: folder } = process.env
  const within = (path: string): string[] => {
    const present = ['opencode.jsonc', 'opencode.json'].map((name) => join(path, name)).filter(existsSync)
    return present.length > 0 ? present : [join(path, 'opencode.json')]
  }
  return [
    ...(folder ? within(resolve(expandHome(folder))) : []),
    ...(file ? [resolve(expandHome(file))] : []),
    ...within(openCodeFolder()),
  ]
}

function ownPlugins(document: JsonDocument): number[] {
  return document.list(['plugin']).flatMap((entry, at) => (OWN_PLUGIN.test(String(entry)) ? [at] : []))
}

const settings = settingsFile({
  files,
  add(document) {
    const url = pathToFileURL(distFile('winnow-opencode.js')).href
    const [present] = ownPlugins(document)
    if (present === undefined) document.add(['plugin'], undefined, url)
    else document.set(['plugin', present], url)
    // Release 0.1.0 added an MCP server, whose tools the plugin repeats. One with options, such as a gateway, stays.
    if (present === undefined && wordsOf(document.get(SERVER)).at(-1) === 'mcp') removeServer(document, SERVER)
    else renewServer(document, SERVER)
  },
  remove(document) {
    for (const at of ownPlugins(document).reverse()) document.remove(['plugin', at])
    removeServer(document, SERVER)
  },
})

export const opencode = fileInstaller([settings], 'Restart OpenCode.')
