// Winnow's entries in one of a host's JSON settings files.
import { existsSync, lstatSync, realpathSync } from 'node:fs'
import { JsonDocument } from '../../base/json-document.js'
import { readConfigFile } from '../../config/file.js'
import { type Change, explained, type Part } from './file-installer.js'
import { readReceipt } from './receipt.js'

export interface Entries {
  /** The files that may hold Winnow's entries. New entries go into the first. */
  files(): string[]
  /** Adds Winnow's entries, or brings those that are there up to date. */
  add(document: JsonDocument, file: string): void
  remove(document: JsonDocument, file: string): void
  /** What the user should know about Winnow beside their other settings. */
  caution?(document: JsonDocument): string | undefined
}

function planInstall(entries: Entries, file: string): Change {
  const { text: before, encode } = readConfigFile(file)
  const document = new JsonDocument(before)
  const blank = document.get([]) !== undefined ? undefined : lstatSync(file, { throwIfNoEntry: false }) ? before : null
  const isUpdate = planUninstall(entries, file).after !== before
  entries.add(document, file)
  const earlier = isUpdate ? readReceipt(file) : { foundEmpty: {}, blank }
  const receipt = { ...earlier, foundEmpty: { ...document.foundEmpty, ...earlier.foundEmpty } }
  return { file, before, after: document.text, encode, receipt }
}

function planUninstall(entries: Entries, file: string): Change {
  const { text: before, encode } = readConfigFile(file)
  const { foundEmpty, blank } = readReceipt(file)
  const document = new JsonDocument(before, foundEmpty)
  entries.remove(document, file)
  const { text } = document
  const isAsFound =
    text !== before && blank !== undefined && text.replace(/\{\}\s*$/, '').trim() === (blank ?? '').trim()
  // The file that Winnow made may have been moved into the user's dotfiles since.
  const isLinked = isAsFound && blank === null && lstatSync(file).isSymbolicLink()
  return { file, before, after: isAsFound && !isLinked ? blank : text, encode }
}

/** A host may reach one file by several paths. */
function distinct(files: string[]): string[] {
  const real = files.map((file) => (existsSync(file) ? realpathSync.native(file) : file))
  return files.filter((_, index) => real.indexOf(real[index]!) === index)
}

export function settingsFile(entries: Entries): Part {
  const removals = (): Change[] =>
    distinct(entries.files())
      .map((file) => explained(file, () => planUninstall(entries, file)))
      .filter(({ before, after }) => after !== before)

  return {
    removals,
    file: () => entries.files()[0]!,
    addition() {
      const file = removals()[0]?.file ?? entries.files()[0]!
      const change = explained(file, () => planInstall(entries, file))
      return { ...change, caution: entries.caution?.(new JsonDocument(change.before)) }
    },
  }
}

/** For entries of two kinds in one file. */
export function together(first: Entries, second: Omit<Entries, 'files'>): Entries {
  return {
    files: first.files,
    caution: first.caution,
    add(document, file) {
      first.add(document, file)
      second.add(document, file)
    },
    remove(document, file) {
      second.remove(document, file)
      first.remove(document, file)
    },
  }
}
