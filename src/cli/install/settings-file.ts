// An installer for a host that keeps its settings in a JSON file.
import { existsSync, lstatSync, realpathSync, rmSync } from 'node:fs'
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff'
import { JsonDocument } from '../../base/json-document.js'
import { distFile } from '../../base/package.js'
import { readConfigFile } from '../../config/file.js'
import { UsageError } from '../command.js'
import type { Installer, InstallOptions } from './installer.js'
import { type Receipt, readReceipt, saveReceipt } from './receipt.js'
import { writeUserFile } from './write.js'

export interface SettingsHost {
  /** The files that may hold Winnow's entries. New entries go into the first. */
  files(): string[]
  /** Adds Winnow's entries, or brings those that are there up to date. */
  add(document: JsonDocument, file: string): void
  remove(document: JsonDocument, file: string): void
  /** What the user should know about Winnow beside their other settings. */
  caution?(document: JsonDocument): string | undefined
  /** What the user has to do after an install. */
  next: string
}

export interface SettingsInstaller extends Installer {
  /** `outdated` if `install` would change entries that are there. Throws if a settings file cannot be read. */
  state(): 'absent' | 'current' | 'outdated'
}

interface Change {
  file: string
  before: string
  /** Null deletes the file. */
  after: string | null
  encode(text: string): Buffer
  receipt?: Receipt
}

const RUNNER_CACHE = /[\\/](?:_npx|dlx|bunx-[^\\/]*)[\\/]/

function explained<T>(file: string, work: () => T): T {
  try {
    return work()
  } catch (cause) {
    throw new Error(`${file} was left as it is: ${(cause as Error).message}. Fix that and try again.`, { cause })
  }
}

function planInstall(host: SettingsHost, file: string): Change {
  const { text: before, encode } = readConfigFile(file)
  const document = new JsonDocument(before)
  const blank = document.get([]) !== undefined ? undefined : lstatSync(file, { throwIfNoEntry: false }) ? before : null
  const isUpdate = planUninstall(host, file).after !== before
  host.add(document, file)
  const receipt = isUpdate ? readReceipt(file) : { foundEmpty: document.foundEmpty, blank }
  return { file, before, after: document.text, encode, receipt }
}

function planUninstall(host: SettingsHost, file: string): Change {
  const { text: before, encode } = readConfigFile(file)
  const { foundEmpty, blank } = readReceipt(file)
  const document = new JsonDocument(before, foundEmpty)
  host.remove(document, file)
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

async function apply(
  { file, before, after, encode, receipt }: Change,
  { dryRun, report }: InstallOptions,
): Promise<void> {
  const verb = after === null ? 'delete' : existsSync(file) ? 'change' : 'create'
  const format = { context: 2, headerOptions: FILE_HEADERS_ONLY }
  report(createTwoFilesPatch(file, file, before, after ?? '', undefined, undefined, format).replaceAll('\r\n', '\n'))
  if (dryRun) return report(`Would ${verb} ${file}. Nothing was written.`)
  try {
    if (after === null) rmSync(file)
    else await writeUserFile(file, encode(after))
  } catch (cause) {
    throw new Error(`Could not ${verb} ${file}: ${(cause as Error).message}. Make the change above by hand.`, { cause })
  }
  await saveReceipt(file, receipt)
}

function refuseDshOptions({ profiles, from }: InstallOptions): void {
  if (profiles.length > 0 || from !== undefined) throw new UsageError('--profile and --from are for DSH only.')
}

export function settingsInstaller(host: SettingsHost): SettingsInstaller {
  const removals = (): Change[] =>
    distinct(host.files())
      .map((file) => explained(file, () => planUninstall(host, file)))
      .filter(({ before, after }) => after !== before)

  return {
    state() {
      const [present] = removals()
      if (!present) return 'absent'
      return planInstall(host, present.file).after === present.before ? 'current' : 'outdated'
    },

    async install(options) {
      refuseDshOptions(options)
      const file = removals()[0]?.file ?? host.files()[0]!
      const change = explained(file, () => planInstall(host, file))
      const isNeeded = change.after !== change.before
      if (isNeeded) await apply(change, options)
      if (!isNeeded) options.report(`Nothing to do: Winnow is already in ${file}.`)
      else if (!options.dryRun) options.report(`Installed. ${host.next}`)
      const caution = host.caution?.(new JsonDocument(change.before))
      if (caution) options.report(caution)
      if (RUNNER_CACHE.test(distFile('winnow.js'))) {
        options.report(
          'This copy of Winnow is in a cache that may be cleared. Install it for good, and run this again.',
        )
      }
    },

    async uninstall(options) {
      refuseDshOptions(options)
      const changes = removals()
      for (const change of changes) await apply(change, options)
      if (changes.length === 0) options.report(`Nothing to do: Winnow is not in ${host.files()[0]}.`)
      else if (!options.dryRun) options.report('Removed. Sessions that are open keep Winnow until they restart.')
    },
  }
}
