// Saves switches in `config.json` by editing its text, so that comments, order and encoding stay as the user left them.
import { mkdir, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { applyEdits, type FormattingOptions, modify } from 'jsonc-parser'
import { writeAtomically } from '../base/atomic-write.js'
import type { Feature } from '../base/features.js'
import { configPath, parseConfig, readConfigFile } from './file.js'
import { isTree, valueAt } from './layers.js'

/** An edit takes milliseconds, so a lock this old belongs to a process that was killed. */
const STALE_LOCK_MS = 3000

async function withLock(path: string, work: () => Promise<void>): Promise<void> {
  for (;;) {
    try {
      await writeFile(path, '', { flag: 'wx', mode: 0o600 })
      break
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
      const held = await stat(path).catch(() => undefined) // Released in the meantime.
      if (held && Math.abs(Date.now() - held.mtimeMs) > STALE_LOCK_MS) await rm(path, { force: true })
      else await sleep(10)
    }
  }
  await work().finally(() => rm(path, { force: true }))
}

function styleOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  return { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol: text.includes('\r\n') ? '\r\n' : '\n' }
}

/** The tree that `text` holds. Throws unless it is one that can be edited with nothing lost. */
function editableTree(text: string): unknown {
  const { value, fault } = parseConfig(text)
  if (fault) throw new Error(fault)
  if (!isTree(value)) throw new Error('it must hold an object')
  if (value.features !== undefined && !isTree(value.features)) throw new Error('"features" must be an object')
  return value
}

function withSwitch(text: string, feature: Feature, on: boolean): string {
  const tree = editableTree(text)
  const long = ['features', feature]
  const present = [
    ...(typeof valueAt(tree, [feature]) === 'boolean' ? [[feature]] : []),
    ...(valueAt(tree, long) === undefined ? [] : [long]),
  ]
  // A new key goes first, because at the end it would come between the last value and that value's comment.
  const options = { formattingOptions: styleOf(text), getInsertionIndex: () => 0 }
  const paths = present.length > 0 ? present : [long]
  const edited = paths.reduce((result, path) => applyEdits(result, modify(result, path, on, options)), text)
  if (paths.some((path) => valueAt(editableTree(edited), path) !== on)) throw new Error('it has a key twice')
  return edited
}

function edit(path: string, features: Feature[], on: boolean): Buffer {
  try {
    const { text, encode } = readConfigFile(path)
    const { value, fault } = parseConfig(text)
    const { eol } = styleOf(text)
    const start = value === undefined && !fault ? `${text.trim() && text.trimEnd() + eol}{}${eol}` : text
    return encode(features.reduce((result, feature) => withSwitch(result, feature, on), start))
  } catch (cause) {
    throw new Error(`${path} was left as it is: ${(cause as Error).message}. Fix that and try again.`, { cause })
  }
}

export async function saveSwitches(home: string, features: Feature[], on: boolean): Promise<void> {
  await mkdir(home, { recursive: true, mode: 0o700 })
  const path = configPath(home)
  await withLock(`${path}.lock`, async () => {
    const bytes = edit(path, features, on)
    // The file may be a link into the user's dotfiles, or not exist yet.
    const target = await realpath(path).catch(() => path)
    await writeAtomically(target, bytes)
  })
}
