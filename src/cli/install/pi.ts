// Lists this copy of Winnow among Pi's packages, as `pi install FOLDER` does, but with no need for `pi` on PATH.

import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { JsonDocument, JsonPath } from '../../base/json-document.js'
import { packageFile } from '../../base/package.js'
import { expandHome } from '../../config/home.js'
import { fileInstaller } from './file-installer.js'
import { hostFolder } from './folders.js'
import { settingsFile } from './settings-file.js'

const PACKAGE = 'agent-winnow'
const REMOTE = /^(?:npm:|git:|git@|\w+:\/\/)/
/** For a source whose manifest cannot be read: it is remote, or has been moved or deleted. */
const OWN_NAME = /(?:^|[:\\/])agent-winnow(?:\.git)?(?:@[^\\/]*)?[\\/]?$/
/** What a clone's folder may be called besides. It only counts for a folder that has gone. */
const CLONE_NAME = 'winnow'

interface Entry {
  index: number
  /** Where its source is written: an entry is a string, or an object with filters. */
  path: JsonPath
  /** Absent for a package that Pi fetches itself. */
  folder: string | undefined
}

function packageName(folder: string): unknown {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).name
  } catch {
    return undefined // The source's own name has to tell.
  }
}

function isOwn(source: string, folder: string | undefined): boolean {
  const name = folder && packageName(folder)
  if (name) return name === PACKAGE
  return OWN_NAME.test(source) || (folder !== undefined && basename(folder) === CLONE_NAME && !existsSync(folder))
}

function ownEntries(document: JsonDocument, file: string): Entry[] {
  return document.list(['packages']).flatMap((entry, index) => {
    const path = typeof entry === 'string' ? ['packages', index] : ['packages', index, 'source']
    const source = String(document.get(path))
    const folder = REMOTE.test(source) ? undefined : resolve(dirname(file), expandHome(source))
    return isOwn(source, folder) ? [{ index, path, folder }] : []
  })
}

const settings = settingsFile({
  files: () => [join(hostFolder('PI_CODING_AGENT_DIR', '.pi', 'agent'), 'settings.json')],
  add(document, file) {
    const root = dirname(packageFile())
    const [present] = ownEntries(document, file)
    if (!present) document.add(['packages'], undefined, root)
    else if (present.folder && !(existsSync(present.folder) && realpathSync(present.folder) === root)) {
      document.set(present.path, root)
    }
  },
  remove(document, file) {
    for (const { index } of ownEntries(document, file).reverse()) document.remove(['packages', index])
  },
})

export const pi = fileInstaller([settings], 'Restart Pi, then type /winnow status in a new conversation.')
